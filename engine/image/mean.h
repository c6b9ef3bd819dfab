/* Gaussian means over only some of a plane's pixels, carried on across holes of any size. Some
 * pixel must count. Planes are owned, and run out of memory, as in plane.h. */
#ifndef STELE_ENGINE_IMAGE_MEAN_H
#define STELE_ENGINE_IMAGE_MEAN_H

#include "engine/image/plane.h"

/* `weight` says how far each pixel counts, from 0 to 1. */
stele_plane stele_mean_where(const stele_plane *plane, const stele_plane *weight, float sigma);

/* The same, but not carried on: it fades to 0 as the counted share of a neighbourhood falls below
 * `faint`, which is above 0. No pixel need count. */
stele_plane stele_mean_nearby(const stele_plane *plane, const stele_plane *weight, float sigma,
                              float faint);

/* The first, left on as coarse a grid as sigma allows. `sum` is already multiplied by `share`. */
stele_plane stele_mean_grid(const stele_plane *sum, const stele_plane *share, float sigma);

#endif
