/* The parts of the damage that show something other than the written surface. */
#ifndef STELE_ENGINE_FILL_VOIDS_H
#define STELE_ENGINE_FILL_VOIDS_H

#include "engine/fill/hand.h"

/* Takes out of `damaged`, the sketch of the field under its mask, what is far darker or paler than
 * the surface and its letters: shadow in a hole, or the mount behind one. false when memory ran
 * out. */
bool stele_voids_remove(stele_sketch *damaged, const stele_field *field, const stele_hand *hand);

#endif
