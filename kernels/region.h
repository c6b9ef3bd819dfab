/* A set of grid positions, kept as runs, so that its cost follows its outline and not the grid.
 *
 * The caller owns each region returned. NULL means that memory ran out, and a NULL argument gives
 * a NULL result, so a chain of operations is checked once. */
#ifndef STELE_KERNELS_REGION_H
#define STELE_KERNELS_REGION_H

#include <stddef.h>

typedef struct {
    int x, y, width, height;
} stele_box;

typedef struct {
    int y, x0, x1; /* x1 is past the end. */
    size_t first;  /* How many of the region's positions come before this run. */
} stele_run;

/* Runs are in reading order and never touch. That order also numbers the positions. */
typedef struct {
    stele_run *runs;
    size_t run_count, capacity;
    size_t area;
} stele_region;

stele_region *stele_region_new(void);

/* Runs must come in order of y, then x0; they may overlap. false when memory ran out. */
bool stele_region_add(stele_region *region, int y, int x0, int x1);

/* Accepts NULL. */
void stele_region_free(stele_region *region);

/* Frees *region and puts next there, for `stele_region_replace(&r, operation(r))`. */
void stele_region_replace(stele_region **region, stele_region *next);

stele_region *stele_region_box(stele_box box);
stele_region *stele_region_copy(const stele_region *region);
stele_region *stele_region_clip(const stele_region *region, stele_box box);
stele_region *stele_region_union(const stele_region *a, const stele_region *b);
stele_region *stele_region_intersect(const stele_region *a, const stele_region *b);
stele_region *stele_region_subtract(const stele_region *a, const stele_region *b);

/* Everything within `reach` along both axes, kept inside a grid of width by height. */
stele_region *stele_region_dilate(const stele_region *region, int reach, int width, int height);

/* The cells of a grid `factor` times coarser that hold any of the region. */
stele_region *stele_region_shrink(const stele_region *region, int factor);

/* The region on a grid `factor` times finer. */
stele_region *stele_region_enlarge(const stele_region *region, int factor);

/* All zero for an empty region. */
stele_box stele_region_bounds(const stele_region *region);

/* The index of the first run that ends after (x, y) in reading order, or run_count. */
size_t stele_region_seek(const stele_region *region, int x, int y);

#endif
