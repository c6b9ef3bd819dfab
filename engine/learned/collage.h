/* DeepFillv2's patches, as in the Bodmer paper: a blank patch, with a letter pasted on, under a
 * torn edge or a rectangle. */
#ifndef STELE_ENGINE_LEARNED_COLLAGE_H
#define STELE_ENGINE_LEARNED_COLLAGE_H

#include "engine/learned/plate.h"
#include "engine/random.h"

enum { STELE_COLLAGE_BLANKS = 6 };

/* Places in levelled plates. Little between two lines is blank for a whole patch, so each of the
 * blanks covers what those before it leave. */
typedef struct {
    stele_patch_site blanks[STELE_COLLAGE_BLANKS], letter;
} stele_scraps;

/* Fills a patch that has every plane. They are all 0, except that STELE_PLATE_LOST may hold the
 * outline of real damage, which then serves as the torn edge. */
void stele_collage_make(stele_plate *patch, const stele_scraps *scraps, stele_random *random);

#endif
