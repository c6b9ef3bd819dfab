#include "engine/image/plane.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/integers.h"

float stele_plane_sample(const stele_plane *plane, float x, float y)
{
    x = fminf(fmaxf(x, 0), (float)(plane->width - 1));
    y = fminf(fmaxf(y, 0), (float)(plane->height - 1));
    int left = (int)x, right = stele_min(left + 1, plane->width - 1), top = (int)y;
    const float *above = stele_plane_row(plane, top);
    const float *below = stele_plane_row(plane, stele_min(top + 1, plane->height - 1));
    float upper = above[left] + (x - (float)left) * (above[right] - above[left]);
    float lower = below[left] + (x - (float)left) * (below[right] - below[left]);
    return upper + (y - (float)top) * (lower - upper);
}

stele_plane stele_plane_new(int width, int height)
{
    return (stele_plane){width, height, calloc((size_t)width * (size_t)height, sizeof(float))};
}

/* For a caller that sets every value. */
static stele_plane unset_plane(int width, int height)
{
    return (stele_plane){width, height, malloc((size_t)width * (size_t)height * sizeof(float))};
}

void stele_plane_release(stele_plane *plane)
{
    stele_plane_replace(plane, (stele_plane){0});
}

void stele_plane_replace(stele_plane *plane, stele_plane next)
{
    free(plane->values);
    *plane = next;
}

stele_plane stele_plane_copy(const stele_plane *plane)
{
    if (!plane->values) return *plane;
    stele_plane out = unset_plane(plane->width, plane->height);
    if (out.values) memcpy(out.values, plane->values, stele_plane_area(plane) * sizeof(float));
    return out;
}

stele_plane stele_plane_product(const stele_plane *a, const stele_plane *b)
{
    if (!a->values) return *a;
    if (!b->values) return *b;
    stele_plane out = unset_plane(a->width, a->height);
    if (!out.values) return out;
    for (size_t i = 0; i < stele_plane_area(&out); i++)
        out.values[i] = a->values[i] * b->values[i];
    return out;
}

void stele_plane_add(stele_plane *plane, float times, const stele_plane *other)
{
    if (!other->values) stele_plane_release(plane);
    for (size_t i = 0; plane->values && other->values && i < stele_plane_area(plane); i++)
        plane->values[i] += times * other->values[i];
}

stele_plane stele_plane_threshold(stele_plane plane, float limit)
{
    for (size_t i = 0; plane.values && i < stele_plane_area(&plane); i++)
        plane.values[i] = plane.values[i] > limit;
    return plane;
}
