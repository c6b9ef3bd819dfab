/* Shapes, as planes of 1 and 0. Reaches are in pixels.
 *
 * The caller owns each plane returned, most often through g_auto. As in plane.h, one that is made
 * or changed has no values when memory ran out, now or for an argument. */
#ifndef STELE_ENGINE_DETECT_SHAPES_H
#define STELE_ENGINE_DETECT_SHAPES_H

#include <glib.h>
#include <math.h>

#include "engine/image/boxes.h"
#include "engine/image/parts.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stele_plane, stele_plane_release)

/* Whether a plane and the others, which it is to be worked out from, all have values. If not it is
 * released, so that a loop over its pixels does nothing. */
#define STELE_NEEDS(plane, ...) stele_plane_needs(plane, (const stele_plane *[]){__VA_ARGS__, NULL})
bool stele_plane_needs(stele_plane *plane, const stele_plane *const *others);

/* All zero, and of the other's size. */
stele_plane stele_shape_blank(const stele_plane *like);

/* Inside the shape, the distance to the outside, which includes all past the plane's edge. Outside,
 * the negative of the distance to the shape. So none is between -1 and 1. */
stele_plane stele_shape_depths(const stele_plane *shape);

/* The greatest of those depths; 0 for an empty shape. */
float stele_shape_radius(const stele_plane *depths);

/* A negative reach shrinks it. */
void stele_shape_grow(stele_plane *shape, float reach);

/* Leaves only what discs of that radius can cover. */
void stele_shape_open(stele_plane *shape, float radius);

/* Adds all that it encloses. */
void stele_shape_fill(stele_plane *shape);

/* Leaves only the connected parts that meet the seed. */
void stele_shape_keep(stele_plane *shape, const stele_plane *seed);

/* Adds another shape, which lies in `box`. */
void stele_shape_join(stele_plane *shape, const stele_plane *other, stele_box box);

/* A shape's connected parts, numbered from 1. `boxes` is NULL when memory ran out. */
typedef struct {
    stele_parts parts;
    stele_box whole, *boxes;
} stele_blobs;

stele_blobs stele_blobs_find(const stele_plane *shape);
void stele_blobs_release(stele_blobs *blobs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stele_blobs, stele_blobs_release)

/* One part alone, with a margin round it. Sets *box to where that plane lies. */
stele_plane stele_blobs_cut(stele_box *box, const stele_blobs *blobs, int number, float margin);

#endif
