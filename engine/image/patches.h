/* The separate patches of a region, and how wide they are. */
#ifndef STELE_ENGINE_IMAGE_PATCHES_H
#define STELE_ENGINE_IMAGE_PATCHES_H

#include "kernels/region.h"

/* A box around each patch, in reading order. Where there are more than `most` patches, neighbours
 * share a box. Returns how many boxes it wrote, or -1 when memory ran out. */
int stele_patches_find(stele_box *boxes, int most, const stele_region *region);

/* The positions with nothing but the region within `reach`, or the edge of the grid. As for any
 * region, the caller owns the result. */
stele_region *stele_patches_core(const stele_region *region, int reach, int width, int height);

/* The whole region if it has at most `most` positions; else about that many, in squares of side
 * `block` scattered evenly over it. */
stele_region *stele_patches_sample(const stele_region *region, size_t most, int block);

/* The region on the same grid resampled to `scale` times its size. */
stele_region *stele_patches_scale(const stele_region *region, double scale);

#endif
