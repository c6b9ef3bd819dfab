#include "engine/detect/shapes.h"

#include <stdlib.h>

bool stele_plane_needs(stele_plane *plane, const stele_plane *const *others)
{
    bool whole = plane->values;
    for (; *others; others++)
        whole = whole && (*others)->values;
    if (!whole) stele_plane_release(plane);
    return whole;
}

stele_plane stele_shape_blank(const stele_plane *like)
{
    stele_plane blank = stele_plane_new(like->width, like->height);
    STELE_NEEDS(&blank, like);
    return blank;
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
    stele_plane out = stele_plane_crop(shape, stele_box_grow(stele_plane_box(shape), 1));
    STELE_NEEDS(&out, shape);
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
    return stele_plane_crop(&in, (stele_box){1, 1, shape->width, shape->height});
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
    STELE_NEEDS(shape, &distances);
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
        stele_plane_crop(shape, stele_box_grow(stele_plane_box(shape), 1));
    for (size_t i = 0; outside.values && i < stele_plane_area(&outside); i++)
        outside.values[i] = 1 - outside.values[i];
    stele_parts parts;
    if (!stele_parts_find(&parts, &outside)) stele_plane_release(shape);
    for (int y = 0; parts.of && y < shape->height; y++)
        for (int x = 0; x < shape->width; x++) /* The first part has the border. */
            stele_plane_row(shape, y)[x] = parts.of[stele_plane_index(&outside, x + 1, y + 1)] != 1;
    free(parts.of);
}

void stele_shape_keep(stele_plane *shape, const stele_plane *seed)
{
    stele_parts parts;
    bool *met = stele_parts_find(&parts, shape) ? calloc((size_t)parts.count, sizeof *met) : NULL;
    if (met && seed->values) {
        for (size_t i = 0; i < stele_plane_area(shape); i++)
            met[parts.of[i]] |= seed->values[i] > 0;
        for (size_t i = 0; i < stele_plane_area(shape); i++)
            shape->values[i] *= met[parts.of[i]];
    } else {
        stele_plane_release(shape);
    }
    free(met);
    free(parts.of);
}

void stele_shape_join(stele_plane *shape, const stele_plane *other, stele_box box)
{
    if (!STELE_NEEDS(shape, other)) return;
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            if (stele_plane_row(other, y)[x] > 0) stele_plane_row(shape, box.y + y)[box.x + x] = 1;
}

stele_blobs stele_blobs_find(const stele_plane *shape)
{
    stele_blobs blobs = {.whole = stele_plane_box(shape)};
    if (stele_parts_find(&blobs.parts, shape))
        blobs.boxes = calloc((size_t)blobs.parts.count, sizeof *blobs.boxes);
    for (int y = 0; blobs.boxes && y < shape->height; y++)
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
    free(blobs->boxes);
}

stele_plane stele_blobs_cut(stele_box *box, const stele_blobs *blobs, int number, float margin)
{
    *box = stele_box_intersect(stele_box_grow(blobs->boxes[number], (int)margin), blobs->whole);
    stele_plane out = stele_plane_new(box->width, box->height);
    for (int y = 0; out.values && y < box->height; y++) {
        const int *of = blobs->parts.of + (size_t)(box->y + y) * blobs->whole.width + box->x;
        for (int x = 0; x < box->width; x++)
            stele_plane_row(&out, y)[x] = of[x] == number;
    }
    return out;
}
