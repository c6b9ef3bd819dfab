#include "engine/image/plane.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/integers.h"
#include "kernels/vectorised.h"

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
    stele_plane out = stele_plane_new(plane->width, plane->height);
    if (out.values) memcpy(out.values, plane->values, stele_plane_area(plane) * sizeof(float));
    return out;
}

stele_plane stele_plane_product(const stele_plane *a, const stele_plane *b)
{
    if (!b->values) return *b;
    stele_plane out = stele_plane_copy(a);
    for (size_t i = 0; out.values && i < stele_plane_area(&out); i++)
        out.values[i] *= b->values[i];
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

typedef struct {
    float (*weight)(float distance); /* The distance is in units of `scale`. */
    float scale, reach;
} filter;

static float gaussian(float distance)
{
    return expf(-distance * distance / 2);
}

static float triangle(float distance)
{
    return fmaxf(1 - fabsf(distance), 0);
}

/* Sets `mixed` to the weighted mean of the rows around `centre`. */
STELE_VECTORISED static void mix_rows(float *restrict mixed, const stele_plane *plane, float centre,
                                      filter f)
{
    int first = stele_max((int)ceilf(centre - f.reach * f.scale), 0);
    int last = stele_min((int)floorf(centre + f.reach * f.scale), plane->height - 1);
    int width = plane->width;
    float total = 0;
    memset(mixed, 0, (size_t)width * sizeof *mixed);
    for (int y = first; y <= last; y++) {
        const float *row = stele_plane_row(plane, y);
        float weight = f.weight(((float)y - centre) / f.scale);
        total += weight;
#pragma omp simd
        for (int x = 0; x < width; x++)
            mixed[x] += weight * row[x];
    }
#pragma omp simd
    for (int x = 0; x < width; x++)
        mixed[x] /= total;
}

/* Filters down the columns to `rows` rows, and transposes; so twice filters both ways, each time
 * along whole rows of memory. */
static stele_plane filter_and_turn(const stele_plane *plane, int rows, filter f)
{
    enum { BAND = 16 }; /* Rows turned together, to fill a cache line. */
    if (!plane->values) return *plane;
    stele_plane band = stele_plane_new(plane->width, BAND);
    stele_plane out = band.values ? stele_plane_new(rows, plane->width) : band;
    double step = (double)plane->height / rows;
    for (int top = 0; out.values && top < rows; top += BAND) {
        int count = stele_min(BAND, rows - top);
        for (int i = 0; i < count; i++)
            mix_rows(stele_plane_row(&band, i), plane, (float)((top + i + 0.5) * step - 0.5), f);
        for (int x = 0; x < plane->width; x++)
            for (int i = 0; i < count; i++)
                stele_plane_row(&out, x)[top + i] = stele_plane_row(&band, i)[x];
    }
    stele_plane_release(&band);
    return out;
}

static filter resizing(int from, int to)
{
    return (filter){triangle, fmaxf((float)from / (float)to, 1), 1};
}

stele_plane stele_plane_resize(const stele_plane *plane, int width, int height)
{
    stele_plane out = filter_and_turn(plane, height, resizing(plane->height, height));
    stele_plane_replace(&out, filter_and_turn(&out, width, resizing(plane->width, width)));
    return out;
}

static stele_plane blur_directly(const stele_plane *plane, float sigma)
{
    filter f = {gaussian, fmaxf(sigma, 0.01F), 3.5F};
    stele_plane out = filter_and_turn(plane, plane->height, f);
    stele_plane_replace(&out, filter_and_turn(&out, plane->width, f));
    return out;
}

stele_plane stele_plane_blur(const stele_plane *plane, float sigma)
{
    int factor = (int)(sigma / 2.5F);
    if (factor < 2 || stele_min(plane->width, plane->height) < 8 * factor)
        return blur_directly(plane, sigma);
    stele_plane out = stele_plane_resize(plane, stele_ceil_div(plane->width, factor),
                                         stele_ceil_div(plane->height, factor));
    /* Shrinking and enlarging each add a variance of a sixth of a coarse pixel. */
    float coarse = sigma * (float)out.width / (float)plane->width;
    stele_plane_replace(&out, blur_directly(&out, sqrtf(coarse * coarse - 1.0F / 3)));
    stele_plane_replace(&out, stele_plane_resize(&out, plane->width, plane->height));
    return out;
}
