/* Patches to learn from: a pair's as they are, intact writing with damage made up for it, or
 * collages if the plates have been levelled. */
#ifndef STELE_ENGINE_LEARNED_SAMPLER_H
#define STELE_ENGINE_LEARNED_SAMPLER_H

#include <stdint.h>

#include "engine/learned/plate.h"

/* Copies of one photograph are common in a set, so what is held back is a part of every picture,
 * and not some of the pictures. */
typedef enum { STELE_PART_ALL, STELE_PART_TRAINED, STELE_PART_HELD_BACK } stele_plate_part;

typedef struct {
    const stele_plate *masked; /* Made-up damage takes the shapes of this one's; NULL for any. */
    GArray *places, *scars;    /* Of stele_patch_site: in the plates, and on that one's damage. */
} stele_sampler;

/* Borrows the plates and `masked`. There may be no places. false when memory ran out. Always
 * release *out. */
bool stele_sampler_make(stele_sampler *out, const stele_plates *plates, stele_plate_part part,
                        const stele_plate *masked);
void stele_sampler_release(stele_sampler *sampler);

/* Each is [count][side][side][channels]. */
typedef struct {
    int count;
    float *inputs; /* STELE_PLATE_INPUTS channels. */
    float *truth;  /* Three. */
    float *known;  /* One. */
} stele_patch_batch;

/* Needs a place. The same seed gives the same patches. false when memory ran out. */
bool stele_sampler_draw(const stele_patch_batch *batch, const stele_sampler *sampler,
                        uint64_t seed);

#endif
