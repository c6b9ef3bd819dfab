/* One channel of a picture, in memory.
 *
 * The caller owns each plane returned. Its values are NULL when memory ran out, and such a plane
 * as an argument gives another, so a chain of operations is checked once. */
#ifndef STELE_ENGINE_IMAGE_PLANE_H
#define STELE_ENGINE_IMAGE_PLANE_H

#include <stddef.h>

#include "kernels/integers.h"

typedef struct {
    int width, height;
    float *values; /* [y][x] */
} stele_plane;

static inline size_t stele_plane_area(const stele_plane *plane)
{
    return (size_t)plane->width * (size_t)plane->height;
}

/* Whether a pass over it is worth sharing among threads. */
static inline bool stele_plane_is_large(const stele_plane *plane)
{
    return stele_plane_area(plane) >= 1 << 16;
}

static inline size_t stele_plane_index(const stele_plane *plane, int x, int y)
{
    return (size_t)y * (size_t)plane->width + (size_t)x;
}

static inline float *stele_plane_row(const stele_plane *plane, int y)
{
    return plane->values + (size_t)y * (size_t)plane->width;
}

/* Unlike fminf and fmaxf, which are calls, this vectorises. NaN gives `least`. */
static inline float stele_clampf(float value, float least, float most)
{
    value = value > least ? value : least;
    return value < most ? value : most;
}

/* Linear between pixels, whose middles are at whole numbers; past an edge, the edge's value. */
static inline float stele_plane_sample(const stele_plane *plane, float x, float y)
{
    x = stele_clampf(x, 0, (float)(plane->width - 1));
    y = stele_clampf(y, 0, (float)(plane->height - 1));
    int left = (int)x, right = stele_min(left + 1, plane->width - 1), top = (int)y;
    const float *above = stele_plane_row(plane, top);
    const float *below = stele_plane_row(plane, stele_min(top + 1, plane->height - 1));
    float upper = above[left] + (x - (float)left) * (above[right] - above[left]);
    float lower = below[left] + (x - (float)left) * (below[right] - below[left]);
    return upper + (y - (float)top) * (lower - upper);
}

/* All zero. Both sides are at least 1. */
stele_plane stele_plane_new(int width, int height);

/* For a caller that sets every value. */
stele_plane stele_plane_unset(int width, int height);

/* Accepts NULL values, and leaves the plane all zero. */
void stele_plane_release(stele_plane *plane);

/* Releases *plane and puts next there, for `stele_plane_replace(&p, operation(&p))`. */
void stele_plane_replace(stele_plane *plane, stele_plane next);

stele_plane stele_plane_copy(const stele_plane *plane);

/* With rows for columns. */
stele_plane stele_plane_transpose(const stele_plane *plane);

/* Pixel by pixel, of planes of one size. */
stele_plane stele_plane_product(const stele_plane *a, const stele_plane *b);

/* Adds a multiple of a plane of the same size. If that has no values, neither has *plane after. */
void stele_plane_add(stele_plane *plane, float times, const stele_plane *other);

/* 1 less each value. */
stele_plane stele_plane_complement(const stele_plane *plane);

/* Makes a plane 1 where it is above the limit, else 0, and returns it. */
stele_plane stele_plane_threshold(stele_plane plane, float limit);

/* A Gaussian mean of the values that exist, so edges do not darken. A wide one is worked out on a
 * coarser grid, so its cost does not grow with sigma. */
stele_plane stele_plane_blur(const stele_plane *plane, float sigma);

/* Linear when enlarging; averages, without aliasing, when shrinking. */
stele_plane stele_plane_resize(const stele_plane *plane, int width, int height);

#endif
