/* Patches to learn from: a pair's as they are, intact writing with damage made up for it, or
 * collages if the plates have been levelled. */
#ifndef STELE_ENGINE_LEARNED_LESSONS_H
#define STELE_ENGINE_LEARNED_LESSONS_H

#include <stdint.h>

#include "engine/learned/plate.h"

/* Copies of one photograph are common in a set, so what is held back is a part of every picture,
 * and not some of the pictures. */
typedef enum { STELE_PART_ALL, STELE_PART_TAUGHT, STELE_PART_HELD_BACK } stele_plate_part;

typedef struct {
    const stele_plate *model; /* Made-up damage takes the shapes of this one's; NULL for any. */
    GArray *places, *scars;   /* Of stele_patch_site: in the plates, and on the model's damage. */
} stele_lessons;

/* Borrows the plates and the model. There may be no places. Always release the result. */
stele_lessons stele_lessons_find(const stele_plates *plates, stele_plate_part part,
                                 const stele_plate *model);
void stele_lessons_release(stele_lessons *lessons);

/* Each is [count][side][side][channels]. */
typedef struct {
    int count;
    float *inputs; /* STELE_PLATE_INPUTS channels. */
    float *truth;  /* Three. */
    float *known;  /* One. */
} stele_lesson_batch;

/* Needs a place. The same seed gives the same patches. false when memory ran out. */
bool stele_lessons_draw(const stele_lesson_batch *batch, const stele_lessons *lessons,
                        uint64_t seed);

#endif
