/* The parts of a region that cross a box. */
#ifndef STELE_ENGINE_IMAGE_WALK_H
#define STELE_ENGINE_IMAGE_WALK_H

#include "kernels/region.h"

/* for (stele_walk walk = stele_walk_start(region, box); stele_walk_next(&walk);) ... walk.run */
typedef struct {
    stele_run run; /* Cut to the box; `first` still numbers its first position in the region. */
    const stele_region *region;
    stele_box box;
    size_t next;
} stele_walk;

stele_walk stele_walk_start(const stele_region *region, stele_box box);
bool stele_walk_next(stele_walk *walk);

/* A run that lies inside the region, with `first` as the region numbers its positions. */
stele_run stele_run_within(const stele_region *region, stele_run run);

#endif
