/* A job's three pictures, as libvips images that are worked out while they are written. */
#ifndef STELE_ENGINE_VIEWS_PAINT_H
#define STELE_ENGINE_VIEWS_PAINT_H

#include "engine/picture/picture.h"
#include "engine/views/marks.h"

typedef struct {
    const stele_picture *picture;
    const stele_region *damage;
    const float *pixels; /* [damage->area][3], from 0 to 1. */
    const stele_marks *marks;
} stele_repair;

/* The caller owns each image, which borrows the repair. NULL when memory ran out. */

/* The picture's own samples, but for the colours under the damage. Alpha stays there too. */
VipsImage *stele_paint_restored(const stele_repair *repair);

/* The same for a format that knows no premultiplied alpha. */
VipsImage *stele_paint_straight(const stele_repair *repair);

/* 8-bit grey: 255 on the damage, else 0. */
VipsImage *stele_paint_mask(const stele_repair *repair);

/* 8-bit RGB: the restored picture, with the marks laid over it. */
VipsImage *stele_paint_marked(const stele_repair *repair);

#endif
