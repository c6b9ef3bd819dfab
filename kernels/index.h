/* Tables that say in which row of a tensor a position is kept, or -1 if it is not.
 * The caller frees each. NULL means that memory ran out, now or for an argument. */
#ifndef STELE_KERNELS_INDEX_H
#define STELE_KERNELS_INDEX_H

#include "kernels/region.h"

/* A tensor's rows: first the positions that are computed, then those that are only read. */
typedef struct {
    const stele_region *live;
    const stele_region *fixed; /* May be NULL. */
} stele_layout;

/* Each position of `tiles` stands for a square of `edge` positions of the layout's grid. Lists
 * that square with `halo` more on every side, as [tiles->area][y][x]. */
int *stele_index_tiles(stele_layout layout, const stele_region *tiles, int edge, int halo);

/* For each position of `fine`, the one above it on the layout's grid, which is half as fine. */
int *stele_index_parents(stele_layout layout, const stele_region *fine);

#endif
