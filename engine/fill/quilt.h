/* Which patches of blank surface go where under the damage. */
#ifndef STELE_ENGINE_FILL_QUILT_H
#define STELE_ENGINE_FILL_QUILT_H

#include <stdint.h>

#include "engine/fill/blank.h"
#include "engine/watch.h"

/* Its top left corner, in cells. It may reach past the edges of either field. */
typedef struct {
    int from_x, from_y, to_x, to_y;
} stele_patch;

typedef struct {
    int width, height; /* Of every patch, in cells. */
    float feather;     /* The share of each side over which a patch fades in, at most a half. */
    GArray *patches;   /* Of stele_patch. The caller frees it, even after failure. */
} stele_quilt;

/* A patch's weight at `at` along a side of that length, in any unit. */
static inline float stele_quilt_fade(const stele_quilt *quilt, int at, int length)
{
    float inward = ((float)MIN(at, length - 1 - at) + 0.5F) / (quilt->feather * (float)length);
    return MIN(inward, 1);
}

/* Both cover the damage of `target` with clear cells of `source`, which must have some. The two
 * have cells of one size, and may be the same. */
stele_status stele_quilt_of_patches(stele_quilt *out, const stele_blank *target,
                                    const stele_blank *source, uint64_t seed,
                                    const stele_watch *watch, stele_error *err);
void stele_quilt_of_strip(stele_quilt *out, const stele_blank *target, const stele_blank *source);

#endif
