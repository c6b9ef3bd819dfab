/* Marks: what is of a stroke's size in a plane, at the one scale at which shapes are compared. */
#ifndef STELE_ENGINE_GLYPHS_SHAPE_H
#define STELE_ENGINE_GLYPHS_SHAPE_H

#include "engine/image/plane.h"

enum { STELE_SHAPE_HEIGHT = 32 }; /* Of a line of writing. */

/* The marks of a grey plane at that scale, in which only `known` counts, unless it is NULL. */
stele_plane stele_shape_filter(const stele_plane *grey, const stele_plane *known);

/* Divides by the root sum of squares, and returns it. Accepts NULL values. */
float stele_shape_normalise(stele_plane *marks);

/* The sum of products where they overlap, with the stamp's top left at (x, y). */
float stele_shape_dot(const stele_plane *marks, const stele_plane *stamp, int x, int y);

/* The correlation of two sets of normalised marks, at the best of a few small shifts. */
float stele_shape_compare(const stele_plane *a, const stele_plane *b);

#endif
