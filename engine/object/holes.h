/* Holes in a sheet through which a pale backdrop shows. They are too small for the ground's grid.
 */
#ifndef STELE_ENGINE_OBJECT_HOLES_H
#define STELE_ENGINE_OBJECT_HOLES_H

#include "engine/picture/overview.h"

/* Sets `face`, of the overview's size, to 0 on them. `surface`, of any size, is the face's own
 * green. letter_height is in the overview's cells. false when memory ran out. */
bool stele_holes_cut(stele_plane *face, const stele_overview *overview, const stele_plane *surface,
                     float letter_height);

#endif
