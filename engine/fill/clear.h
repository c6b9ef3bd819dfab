/* Tells a face's blank cells from those that bear a stroke, a crack, a pit or a blot. */
#ifndef STELE_ENGINE_FILL_CLEAR_H
#define STELE_ENGINE_FILL_CLEAR_H

#include "engine/image/plane.h"

/* In letter heights: Gaussian sigmas that keep a thin stroke, and that pass over a thick one. */
#define STELE_THINNEST_STROKE (1.0F / 40)
#define STELE_TONE_REACH (1.0F / 4)

/* Planes of one size. */
typedef struct {
    stele_plane grey, redness; /* Red paint may be no darker than its stone. */
    stele_plane intact;        /* 1 or 0. Some cell is 1. */
    stele_plane near;          /* Above 0 round the damage. */
    float letter_height;
} stele_face_cells;

/* 0 on and beside any mark, and off the intact face; it rises to 1 further off. Owned, and out of
 * memory, as in plane.h. Sets *roughness to the strength of what is left, over that of the marks.
 */
stele_plane stele_clear_find(const stele_face_cells *cells, float *roughness);

#endif
