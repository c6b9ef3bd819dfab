/* Shapes from any source, gathered as plain SVG of our own making, which librsvg then draws. */
#ifndef STELE_ENGINE_SELECTORS_DRAWING_H
#define STELE_ENGINE_SELECTORS_DRAWING_H

#include <glib.h>

#include "engine/error.h"
#include "kernels/region.h"

/* In a canvas's units, which are not pixels. */
typedef struct {
    double x, y, width, height;
} stele_extent;

typedef struct {
    const char *input;
    int width, height; /* The picture's. */
    GString *svg; /* Elements, in the picture's pixels. Light ones mark, and dark ones erase. */
    int shapes;
    stele_error *err;
} stele_drawing;

/* Says that the input "has" or "is" something wrong. */
stele_status stele_drawing_refuse(stele_drawing *drawing, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* Elements added between these two are on a canvas that the picture fills. Refuses a canvas of
 * another shape. */
stele_status stele_drawing_enter(stele_drawing *drawing, stele_extent canvas);
void stele_drawing_leave(stele_drawing *drawing);

/* Counts a shape that is about to be added, and refuses one too many. */
stele_status stele_drawing_count(stele_drawing *drawing);

/* Adds the shapes of an SVG text. It lies on `canvas` unless it gives a size of its own; a
 * selector's own size counts only if it has the picture's shape. */
stele_status stele_drawing_add_svg(stele_drawing *drawing, const char *text, stele_extent canvas,
                                   bool is_selector);

/* A box of pixels around what was added since the SVG was `start` bytes long; all zero if none of
 * that is on the picture. */
stele_box stele_drawing_bounds(const stele_drawing *drawing, size_t start);

/* The caller owns the result. NULL when memory ran out. */
stele_region *stele_drawing_region(const stele_drawing *drawing);

#endif
