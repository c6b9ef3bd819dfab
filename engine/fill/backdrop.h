/* Surface, strokes and networks know only the face, so left to themselves they paint it across a
 * backdrop too. */
#ifndef STELE_ENGINE_FILL_BACKDROP_H
#define STELE_ENGINE_FILL_BACKDROP_H

#include "engine/fill/fill.h"

/* Gives narrow damage the mean of the nearest unmasked pixels, and takes away its strokes and
 * traces: all over `astray`, which is in the picture's pixels, and wherever that mean is far darker
 * or paler than writing. Wide damage is lost face wherever it is. false when memory ran out. */
bool stele_backdrop_follow(stele_fill *fill, const stele_field *field, const stele_region *astray);

#endif
