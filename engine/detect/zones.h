/* Statistics of a plane over some of its pixels. */
#ifndef STELE_ENGINE_DETECT_ZONES_H
#define STELE_ENGINE_DETECT_ZONES_H

#include "engine/detect/shapes.h"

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

/* Both are NaN for an empty zone, which then fails any test. `scratch` has room for the zone's box.
 * Their planes must have values. */
float stele_zone_quantile(stele_zone zone, const stele_plane *plane, float share, float *scratch);
float stele_zone_share_above(stele_zone zone, const stele_plane *plane, float limit);

/* At each pixel, a quantile of the square within `reach`, from `samples` of them each way. `where`
 * is NULL, or a shape with some pixel, outside which nothing is counted. */
stele_plane stele_rank_filter(const stele_plane *plane, const stele_plane *where, float share,
                              float reach, int samples);

#endif
