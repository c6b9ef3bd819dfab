/* Where the damaged pixels begin. Each function takes them as [damage->area][3], from 0 to 1. */
#ifndef STELE_ENGINE_TEXTURE_START_H
#define STELE_ENGINE_TEXTURE_START_H

#include "engine/picture/lighting.h"

void stele_start_from_noise(float *pixels, const stele_region *damage, int seed);

/* Damage is often darker or paler than the surface that it replaced. This exchanges its own
 * lighting, measured with `sigma`, for that of its surroundings. Any traces in it stay. */
stele_status stele_start_relight(float *pixels, const stele_region *damage,
                                 const stele_lighting *surroundings, float sigma, stele_error *err);

#endif
