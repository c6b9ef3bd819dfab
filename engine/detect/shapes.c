#include "engine/detect/shapes.h"

#include <stdlib.h>

#include "engine/quantile.h"

stele_plane stele_sure(stele_plane plane)
{
    if (!plane.values) g_error("out of memory");
    return plane;
}

stele_plane stele_shape_blank(const stele_plane *like)
{
    return stele_sure(stele_plane_new(like->width, like->height));
}

/* One pass of a chamfer transform, down the plane or back up. Its border is left as it is. */
static void spread(stele_plane *distances, int step)
{
    const float diagonal = (float)G_SQRT2;
    int width = distances->width, height = distances->height;
    for (int y = step > 0 ? 1 : height - 2; y > 0 && y < height - 1; y += step) {
        float *row = stele_plane_row(distances, y);
        const float *before = stele_plane_row(distances, y - step);
#pragma omp simd
        for (int x = 1; x < width - 1; x++) {
            float left = before[x - 1], right = before[x + 1], straight = before[x] + 1;
            float slanted = MIN(left, right) + diagonal, across = MIN(straight, slanted);
            float own = row[x];
            row[x] = MIN(own, across);
        }
        float last = row[step > 0 ? 0 : width - 1];
        for (int x = step > 0 ? 1 : width - 2; x > 0 && x < width - 1; x += step)
            row[x] = last = MIN(row[x], last + 1);
    }
}

/* How far each pixel is from the shape, or from its outside. It has a border of one pixel. */
static stele_plane distances_from(const stele_plane *shape, bool inside)
{
    stele_plane out =
        stele_sure(stele_plane_crop(shape, stele_box_grow(stele_plane_box(shape), 1)));
    for (size_t i = 0; i < stele_plane_area(&out); i++)
        out.values[i] = (out.values[i] > 0) == inside ? 0 : (float)(out.width + out.height);
    spread(&out, 1);
    spread(&out, -1);
    return out;
}

stele_plane stele_shape_depths(const stele_plane *shape)
{
    g_auto(stele_plane) in = distances_from(shape, false), out = distances_from(shape, true);
    stele_plane_add(&in, -1, &out);
    return stele_sure(stele_plane_crop(&in, (stele_box){1, 1, shape->width, shape->height}));
}

float stele_shape_radius(const stele_plane *depths)
{
    float radius = 0;
    for (size_t i = 0; i < stele_plane_area(depths); i++)
        radius = MAX(radius, depths->values[i]);
    return radius;
}

void stele_shape_grow(stele_plane *shape, float reach)
{
    g_auto(stele_plane) distances = distances_from(shape, reach >= 0);
    for (int y = 0; y < shape->height; y++) {
        const float *distance = stele_plane_row(&distances, y + 1) + 1;
        float *row = stele_plane_row(shape, y);
        for (int x = 0; x < shape->width; x++)
            row[x] = reach >= 0 ? distance[x] <= reach : distance[x] > -reach;
    }
}

void stele_shape_open(stele_plane *shape, float radius)
{
    stele_shape_grow(shape, -radius);
    stele_shape_grow(shape, radius);
}

void stele_shape_fill(stele_plane *shape)
{
    g_auto(stele_plane) outside =
        stele_sure(stele_plane_crop(shape, stele_box_grow(stele_plane_box(shape), 1)));
    for (size_t i = 0; i < stele_plane_area(&outside); i++)
        outside.values[i] = 1 - outside.values[i];
    stele_blobs blobs = stele_blobs_find(&outside);
    for (int y = 0; y < shape->height; y++)
        for (int x = 0; x < shape->width; x++) /* The first part has the border. */
            stele_plane_row(shape, y)[x] =
                blobs.parts.of[stele_plane_index(&outside, x + 1, y + 1)] != 1;
    stele_blobs_release(&blobs);
}

void stele_shape_keep(stele_plane *shape, const stele_plane *seed)
{
    stele_blobs blobs = stele_blobs_find(shape);
    bool *met = g_new0(bool, blobs.parts.count);
    for (size_t i = 0; i < stele_plane_area(shape); i++)
        met[blobs.parts.of[i]] |= seed->values[i] > 0;
    for (size_t i = 0; i < stele_plane_area(shape); i++)
        shape->values[i] *= met[blobs.parts.of[i]];
    g_free(met);
    stele_blobs_release(&blobs);
}

void stele_shape_join(stele_plane *shape, const stele_plane *other, stele_box box)
{
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            if (stele_plane_row(other, y)[x] > 0) stele_plane_row(shape, box.y + y)[box.x + x] = 1;
}

stele_blobs stele_blobs_find(const stele_plane *shape)
{
    stele_blobs blobs = {.whole = stele_plane_box(shape)};
    if (!stele_parts_find(&blobs.parts, shape)) g_error("out of memory");
    blobs.boxes = g_new0(stele_box, blobs.parts.count);
    for (int y = 0; y < shape->height; y++)
        for (int x = 0; x < shape->width; x++) {
            stele_box *box = &blobs.boxes[blobs.parts.of[stele_plane_index(shape, x, y)]];
            if (box->width == 0) *box = (stele_box){x, y, 1, 1};
            int left = MIN(box->x, x), right = MAX(box->x + box->width, x + 1);
            *box = (stele_box){left, box->y, right - left, y + 1 - box->y};
        }
    return blobs;
}

void stele_blobs_release(stele_blobs *blobs)
{
    free(blobs->parts.of);
    g_free(blobs->boxes);
}

stele_plane stele_blobs_cut(stele_box *box, const stele_blobs *blobs, int number, float margin)
{
    *box = stele_box_intersect(stele_box_grow(blobs->boxes[number], (int)margin), blobs->whole);
    stele_plane out = stele_sure(stele_plane_new(box->width, box->height));
    for (int y = 0; y < box->height; y++) {
        const int *of = blobs->parts.of + (size_t)(box->y + y) * blobs->whole.width + box->x;
        for (int x = 0; x < box->width; x++)
            stele_plane_row(&out, y)[x] = of[x] == number;
    }
    return out;
}

/* For g_free. */
static float *gather(size_t *count, stele_zone zone, const stele_plane *plane)
{
    float *values = g_new(float, stele_plane_area(zone.by));
    *count = 0;
    for (int y = 0; y < zone.box.height; y++)
        for (int x = 0; x < zone.box.width; x++) {
            float by = stele_plane_row(zone.by, y)[x];
            if (by > zone.low && by <= zone.high)
                values[(*count)++] = stele_plane_row(plane, zone.box.y + y)[zone.box.x + x];
        }
    return values;
}

float stele_zone_quantile(stele_zone zone, const stele_plane *plane, float share)
{
    size_t count = 0;
    float *values = gather(&count, zone, plane);
    float quantile = stele_quantile(values, count, share, NAN);
    g_free(values);
    return quantile;
}

float stele_zone_share_above(stele_zone zone, const stele_plane *plane, float limit)
{
    size_t count = 0, above = 0;
    float *values = gather(&count, zone, plane);
    for (size_t i = 0; i < count; i++)
        above += values[i] > limit;
    g_free(values);
    return count ? (float)above / (float)count : NAN;
}

stele_plane stele_rank_filter(const stele_plane *plane, const stele_plane *where, float share,
                              float reach, int samples)
{
    float step = MAX(reach / (float)samples, 1);
    g_auto(stele_plane) grid = stele_sure(
        stele_plane_new((int)ceilf(plane->width / step), (int)ceilf(plane->height / step)));
    for (int y = 0; y < grid.height; y++)
        for (int x = 0; x < grid.width; x++) {
            size_t at = stele_plane_index(plane, (2 * x + 1) * plane->width / (2 * grid.width),
                                          (2 * y + 1) * plane->height / (2 * grid.height));
            stele_plane_row(&grid, y)[x] =
                !where || where->values[at] > 0 ? plane->values[at] : NAN;
        }

    float otherwise = where ? stele_zone_quantile(stele_zone_all(where), plane, share) : 0;
    g_auto(stele_plane) ranks = stele_shape_blank(&grid);
    float *window = g_new(float, (2 * samples + 1) * (2 * samples + 1));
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
    g_free(window);
    return stele_sure(stele_plane_resize(&ranks, plane->width, plane->height));
}
