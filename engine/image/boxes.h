/* The arithmetic of boxes, and the part of a plane that is in one. */
#ifndef STELE_ENGINE_IMAGE_BOXES_H
#define STELE_ENGINE_IMAGE_BOXES_H

#include "engine/image/plane.h"
#include "kernels/integers.h"
#include "kernels/region.h"

/* The middle, where a pixel's top left corner is at whole numbers. */
static inline float stele_box_x(stele_box box)
{
    return (float)box.x + (float)box.width / 2;
}

static inline float stele_box_y(stele_box box)
{
    return (float)box.y + (float)box.height / 2;
}

static inline float stele_box_area(stele_box box)
{
    return box.width > 0 && box.height > 0 ? (float)box.width * (float)box.height : 0;
}

static inline bool stele_box_equal(stele_box a, stele_box b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

/* Negative where they overlap. */
static inline int stele_box_gap(stele_box left, stele_box right)
{
    return right.x - left.x - left.width;
}

static inline stele_box stele_box_grow(stele_box box, int margin)
{
    return (stele_box){box.x - margin, box.y - margin, box.width + 2 * margin,
                       box.height + 2 * margin};
}

/* At least one pixel each way. */
stele_box stele_box_around(float x, float y, float width, float height);

/* Has no area if they do not meet. */
stele_box stele_box_intersect(stele_box a, stele_box b);

/* The least box that holds both. */
stele_box stele_box_union(stele_box a, stele_box b);

static inline stele_box stele_plane_box(const stele_plane *plane)
{
    return (stele_box){0, 0, plane->width, plane->height};
}

/* 0 where the box, which must have area, is past the plane's edge. */
stele_plane stele_plane_crop(const stele_plane *plane, stele_box box);

/* Sets the part of the box that is on the plane. */
void stele_plane_set_in(stele_plane *plane, stele_box box, float value);

/* Sets to 1 the pixels within `radius` of a point. Their middles are at whole numbers. */
void stele_plane_set_disc(stele_plane *plane, float x, float y, float radius);

/* The mean over the part of the box that is on the plane, or 0 if none is. */
float stele_plane_mean_in(const stele_plane *plane, stele_box box);

/* Whether one grid is the other at some scale. Scaling may have rounded each side of the smaller by
 * a pixel, but by no great share. */
bool stele_same_shape(double width, double height, double other_width, double other_height);

#endif
