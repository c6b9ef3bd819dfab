/* Part of a field in square cells, which are just small enough to show a thin stroke. */
#ifndef STELE_ENGINE_FILL_CELLS_H
#define STELE_ENGINE_FILL_CELLS_H

#include "engine/object/field.h"

typedef struct {
    const stele_field *field; /* Borrowed. */
    stele_box box;            /* In the field's pixels, and within it. */
    int side;                 /* A cell's, in those pixels. */
    float letter_height;      /* In cells. */
} stele_cells;

/* letter_height is in the field's pixels. */
stele_cells stele_cells_over(const stele_field *field, stele_box box, float letter_height);

/* The mean in each cell of a plane of the field's size. Owned, and out of memory, as in plane.h. */
stele_plane stele_cells_reduce(const stele_cells *cells, const stele_plane *plane);

#endif
