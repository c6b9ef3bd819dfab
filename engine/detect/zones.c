#include "engine/detect/zones.h"

#include "engine/quantile.h"

static bool is_in(stele_zone zone, int x, int y)
{
    float by = stele_plane_row(zone.by, y)[x];
    return by > zone.low && by <= zone.high;
}

float stele_zone_quantile(stele_zone zone, const stele_plane *plane, float share, float *scratch)
{
    size_t count = 0;
    for (int y = 0; y < zone.box.height; y++)
        for (int x = 0; x < zone.box.width; x++)
            if (is_in(zone, x, y))
                scratch[count++] = stele_plane_row(plane, zone.box.y + y)[zone.box.x + x];
    return stele_quantile(scratch, count, share, NAN);
}

float stele_zone_share_above(stele_zone zone, const stele_plane *plane, float limit)
{
    size_t count = 0, above = 0;
    for (int y = 0; y < zone.box.height; y++)
        for (int x = 0; x < zone.box.width; x++) {
            if (!is_in(zone, x, y)) continue;
            count++;
            above += stele_plane_row(plane, zone.box.y + y)[zone.box.x + x] > limit;
        }
    return count ? (float)above / (float)count : NAN;
}

/* One pixel in `step` each way, or NaN for one that does not count. */
static stele_plane sample_grid(const stele_plane *plane, const stele_plane *where, float step)
{
    stele_plane grid =
        stele_plane_new((int)ceilf(plane->width / step), (int)ceilf(plane->height / step));
    STELE_NEEDS(&grid, plane, where);
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++) {
            size_t at = stele_plane_index(plane, (2 * x + 1) * plane->width / (2 * grid.width),
                                          (2 * y + 1) * plane->height / (2 * grid.height));
            stele_plane_row(&grid, y)[x] =
                !where || where->values[at] > 0 ? plane->values[at] : NAN;
        }
    return grid;
}

stele_plane stele_rank_filter(const stele_plane *plane, const stele_plane *where, float share,
                              float reach, int samples)
{
    g_auto(stele_plane) grid = sample_grid(plane, where, MAX(reach / (float)samples, 1));
    g_auto(stele_plane) ranks = stele_shape_blank(&grid), scratch = stele_shape_blank(plane);
    if (!ranks.values || !scratch.values) return (stele_plane){0};
    float *window = scratch.values;
    float otherwise = where ? stele_zone_quantile(stele_zone_all(where), plane, share, window) : 0;
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++) {
            stele_box box = stele_box_intersect(stele_box_grow((stele_box){x, y, 1, 1}, samples),
                                                stele_plane_box(&grid));
            size_t count = 0;
            for (int row = box.y; row < box.y + box.height; row++)
                for (int column = box.x; column < box.x + box.width; column++) {
                    window[count] = stele_plane_row(&grid, row)[column];
                    count += !isnan(window[count]);
                }
            stele_plane_row(&ranks, y)[x] = stele_quantile(window, count, share, otherwise);
        }
    return stele_plane_resize(&ranks, plane->width, plane->height);
}
