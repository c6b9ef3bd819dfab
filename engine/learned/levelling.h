/* A plate as DeepFillv2 sees it: about the tone of its blank surface. */
#ifndef STELE_ENGINE_LEARNED_LEVELLING_H
#define STELE_ENGINE_LEARNED_LEVELLING_H

#include "engine/learned/plate.h"

/* Finds each plate's `blank`, and takes the tone there from its colour, so that patches from any
 * place match. Of a pair, only the truth is kept. false when memory ran out. */
bool stele_plates_level(stele_plates *plates);

/* Clips three planes of a levelled plate's size, so that nothing in them could stand out from its
 * blank surface. */
void stele_levelled_subdue(stele_plane colour[3], const stele_plate *plate);

/* The green of the fill's surface, as its levelled plate would have it. Owned, and out of memory,
 * as in plane.h. */
stele_plane stele_levelled_grain(const stele_fill *fill, const stele_field *field,
                                 const stele_plate *plate);

#endif
