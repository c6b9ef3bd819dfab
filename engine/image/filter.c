/* Blurring and resizing planes: a weighted mean down the columns, then one along the rows. */
#include "engine/image/plane.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/integers.h"
#include "kernels/vectorised.h"

enum {
    BAND = 16, /* Rows filtered together, so that the pass along them has whole vectors too. */
    RUN = 64,  /* Columns filtered together. */
};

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

/* The rows, or the columns, that one of the result's is the mean of. */
typedef struct {
    int first, count;
    float offset; /* Of the first from their centre. */
    float total;
    const float *weights;
} taps;

/* For each of `to` rows that are made of `from`, in one block to free. NULL when memory ran out. */
static taps *list_taps(int from, int to, filter f)
{
    float reach = f.reach * f.scale;
    size_t most = (size_t)fminf(2 * reach + 3, (float)from);
    taps *list = malloc((size_t)to * (sizeof *list + most * sizeof(float)));
    if (!list) return NULL;
    float *weights = (float *)(list + to);
    double step = (double)from / to;
    for (int i = 0; i < to; i++) {
        float centre = (float)((i + 0.5) * step - 0.5);
        int first = stele_max((int)ceilf(centre - reach), 0);
        int count = stele_min((int)floorf(centre + reach), from - 1) - first + 1;
        taps *t = &list[i];
        *t = (taps){first, count, (float)first - centre, 0, weights};
        if (i > 0 && count == t[-1].count &&
            t->offset == t[-1].offset) { /* As in most of a blur. */
            t->total = t[-1].total;
            t->weights = t[-1].weights;
            continue;
        }
        for (int k = 0; k < count; k++)
            t->total += *weights++ = f.weight(((float)(first + k) - centre) / f.scale);
    }
    return list;
}

/* Sets up to RUN values to the mean of rows that lie `stride` apart. With a constant width, the
 * sums stay in registers. */
static inline void mix(float *restrict out, const float *rows, size_t stride, const taps *t,
                       int width)
{
    float sums[RUN];
    for (int x = 0; x < width; x++)
        sums[x] = 0;
    for (int i = 0; i < t->count; i++) {
        const float *row = rows + (size_t)(t->first + i) * stride;
#pragma omp simd
        for (int x = 0; x < width; x++)
            sums[x] += t->weights[i] * row[x];
    }
    for (int x = 0; x < width; x++)
        out[x] = sums[x] / t->total;
}

/* Makes `count` rows, and stores them as [x][BAND]. `turned` has room for at least RUN columns. */
STELE_VECTORISED static void filter_down(float *restrict turned, const stele_plane *plane,
                                         const taps *down, int count)
{
    float mixed[BAND][RUN] = {{0}};
    int width = stele_min(RUN, plane->width);
    for (int next = 0; next < plane->width; next += RUN) {
        int left = stele_min(next, plane->width - width); /* The last run overlaps, to be whole. */
        for (int i = 0; i < count; i++)
            if (width == RUN)
                mix(mixed[i], plane->values + left, (size_t)plane->width, &down[i], RUN);
            else
                mix(mixed[i], plane->values, (size_t)width, &down[i], width);
        float *columns = turned + (size_t)left * BAND;
        for (int x = 0; x < RUN; x++)
#pragma GCC unroll 16
            for (int i = 0; i < BAND; i++)
                columns[x * BAND + i] = mixed[i][x];
    }
}

/* Makes `count` rows of `out`, from `top` on, of those. */
STELE_VECTORISED static void filter_across(stele_plane *out, const float *turned,
                                           const taps *across, int top, int count)
{
    float mixed[RUN][BAND] = {{0}}, rows[BAND][RUN];
    for (int left = 0; left < out->width; left += RUN) {
        int width = stele_min(RUN, out->width - left);
        for (int x = 0; x < width; x++)
            mix(mixed[x], turned, BAND, &across[left + x], BAND);
        for (int x = 0; x < RUN; x++)
#pragma GCC unroll 16
            for (int i = 0; i < BAND; i++)
                rows[i][x] = mixed[x][i];
        for (int i = 0; i < count; i++)
            memcpy(stele_plane_row(out, top + i) + left, rows[i], (size_t)width * sizeof(float));
    }
}

static bool filter_bands(stele_plane *out, const stele_plane *plane, const taps *across,
                         const taps *down)
{
    /* Smaller planes are many and quick, and where cores are shared each wait for a team is dear.
     */
    enum { LEAST_SHARED = 1 << 20 }; /* Pixels, read and written. */
    size_t pixels = stele_plane_area(plane) + stele_plane_area(out);
    bool ok = true;
#pragma omp parallel if (pixels >= LEAST_SHARED) reduction(&& : ok)
    {
        size_t size = sizeof(float[BAND]);
        float *turned = aligned_alloc(size, (size_t)stele_max(plane->width, RUN) * size);
        ok = turned;
#pragma omp for nowait
        for (int top = 0; top < out->height; top += BAND) {
            if (!turned) continue;
            int count = stele_min(BAND, out->height - top);
            filter_down(turned, plane, down + top, count);
            filter_across(out, turned, across, top, count);
        }
        free(turned);
    }
    return ok;
}

static stele_plane filtered(const stele_plane *plane, int width, int height, filter along_rows,
                            filter along_columns)
{
    if (!plane->values) return *plane;
    stele_plane out = {width, height, malloc((size_t)width * (size_t)height * sizeof(float))};
    taps *across = list_taps(plane->width, width, along_rows);
    taps *down = list_taps(plane->height, height, along_columns);
    if (!out.values || !across || !down || !filter_bands(&out, plane, across, down))
        stele_plane_release(&out);
    free(down);
    free(across);
    return out;
}

static filter resizing(int from, int to)
{
    return (filter){triangle, fmaxf((float)from / (float)to, 1), 1};
}

stele_plane stele_plane_resize(const stele_plane *plane, int width, int height)
{
    return filtered(plane, width, height, resizing(plane->width, width),
                    resizing(plane->height, height));
}

static stele_plane blur_directly(const stele_plane *plane, float sigma)
{
    filter f = {gaussian, fmaxf(sigma, 0.01F), 3.5F};
    return filtered(plane, plane->width, plane->height, f, f);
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
