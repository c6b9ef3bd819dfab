/* Joins new pixels to the picture at its full size, where they were made at a smaller one. */
#ifndef STELE_ENGINE_PICTURE_RIM_H
#define STELE_ENGINE_PICTURE_RIM_H

#include "engine/picture/picture.h"

/* `guess` is what the new pixels would have been on the rim, just outside the damage. What it
 * misses of the picture there is added to them, fading inward over about `depth` pixels. Both
 * arrays are [area][3]. */
stele_status stele_rim_join(float *pixels, const stele_region *damage, const float *guess,
                            const stele_region *rim, const stele_picture *picture, float depth,
                            stele_error *err);

#endif
