/* Shapes, as planes of 1 and 0, and statistics over them. Reaches are in pixels.
 *
 * A scene's size is bounded, so here running out of memory ends the process, as it does in GLib,
 * and no plane returned is without values. The caller owns each, most often through g_auto. */
#ifndef STELE_ENGINE_DETECT_SHAPES_H
#define STELE_ENGINE_DETECT_SHAPES_H

#include <glib.h>
#include <math.h>

#include "engine/image/boxes.h"
#include "engine/image/parts.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stele_plane, stele_plane_release)

/* The same plane, once it is known to have values. */
stele_plane stele_sure(stele_plane plane);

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

/* A shape's connected parts, numbered from 1. */
typedef struct {
    stele_parts parts;
    stele_box whole, *boxes;
} stele_blobs;

stele_blobs stele_blobs_find(const stele_plane *shape);
void stele_blobs_release(stele_blobs *blobs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stele_blobs, stele_blobs_release)

/* One part alone, with a margin round it. Sets *box to where that plane lies. */
stele_plane stele_blobs_cut(stele_box *box, const stele_blobs *blobs, int number, float margin);

/* The pixels of `by` that are above `low` and at most `high`. It lies in `box` of the plane that is
 * measured. */
typedef struct {
    const stele_plane *by;
    stele_box box;
    float low, high;
} stele_zone;

static inline stele_zone stele_zone_of(const stele_plane *shape, stele_box box)
{
    return (stele_zone){shape, box, 0, INFINITY};
}

static inline stele_zone stele_zone_all(const stele_plane *shape)
{
    return stele_zone_of(shape, stele_plane_box(shape));
}

/* Both are NaN for an empty zone, which then fails any test. */
float stele_zone_quantile(stele_zone zone, const stele_plane *plane, float share);
float stele_zone_share_above(stele_zone zone, const stele_plane *plane, float limit);

/* At each pixel, a quantile of the square within `reach`, from `samples` of them each way. `where`
 * is NULL, or a shape with some pixel, outside which nothing is counted. */
stele_plane stele_rank_filter(const stele_plane *plane, const stele_plane *where, float share,
                              float reach, int samples);

#endif
