#include "engine/image/plane.h"

#include <stdlib.h>
#include <string.h>

stele_plane stele_plane_new(int width, int height)
{
    return (stele_plane){width, height, calloc((size_t)width * (size_t)height, sizeof(float))};
}

stele_plane stele_plane_unset(int width, int height)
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
    stele_plane out = stele_plane_unset(plane->width, plane->height);
    if (out.values) memcpy(out.values, plane->values, stele_plane_area(plane) * sizeof(float));
    return out;
}

stele_plane stele_plane_transpose(const stele_plane *plane)
{
    if (!plane->values) return *plane;
    stele_plane out = stele_plane_new(plane->height, plane->width);
    for (int y = 0; out.values && y < out.height; y++)
        for (int x = 0; x < out.width; x++)
            stele_plane_row(&out, y)[x] = stele_plane_row(plane, x)[y];
    return out;
}

stele_plane stele_plane_product(const stele_plane *a, const stele_plane *b)
{
    if (!a->values) return *a;
    if (!b->values) return *b;
    stele_plane out = stele_plane_unset(a->width, a->height);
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

stele_plane stele_plane_complement(const stele_plane *plane)
{
    if (!plane->values) return *plane;
    stele_plane out = stele_plane_unset(plane->width, plane->height);
    if (!out.values) return out;
    for (size_t i = 0; i < stele_plane_area(&out); i++)
        out.values[i] = 1 - plane->values[i];
    return out;
}

stele_plane stele_plane_threshold(stele_plane plane, float limit)
{
    for (size_t i = 0; plane.values && i < stele_plane_area(&plane); i++)
        plane.values[i] = plane.values[i] > limit;
    return plane;
}
