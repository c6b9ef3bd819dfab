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
    /* Pixels, read and written. Smaller planes are many and quick, and where cores are shared each
     * wait for a team is dear. */
    LEAST_SHARED = 1 << 20,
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

/* Sets up to RUN values to the weighted sum of rows that lie `stride` apart. With a constant width,
 * the sums stay in registers. */
static inline void mix(float *restrict sums, const float *rows, size_t stride, const taps *t,
                       int width)
{
    for (int x = 0; x < width; x++)
        sums[x] = 0;
    for (int i = 0; i < t->count; i++) {
        const float *row = rows + (size_t)(t->first + i) * stride;
#pragma omp simd
        for (int x = 0; x < width; x++)
            sums[x] += t->weights[i] * row[x];
    }
}

static inline void average(float *restrict out, const float *rows, size_t stride, const taps *t,
                           int width)
{
    float sums[RUN];
    mix(sums, rows, stride, t, width);
    for (int x = 0; x < width; x++)
        out[x] = sums[x] / t->total;
}

/* One pass, or two, from a plane to another. */
typedef struct {
    stele_plane out;
    const stele_plane *in;
    const taps *down, *across;
    const taps *kernel;  /* For a blur: of a column that no edge cuts short. */
    const float *totals; /* And of each column's weights. */
} filtering;

/* Makes the rows from `top` up to `end`. `room` holds BAND rows of the input, and of RUN more. */
typedef void band_maker(const filtering *job, int top, int end, float *room);

STELE_VECTORISED static void filter_down(const filtering *job, int top, int end, float *)
{
    const float *in = job->in->values;
    int width = job->in->width;
    for (int y = top; width < RUN && y < end; y++)
        average(stele_plane_row(&job->out, y), in, (size_t)width, &job->down[y], width);
    for (int next = 0; width >= RUN && next < width; next += RUN) {
        int left = stele_min(next, width - RUN); /* The last run overlaps, to be whole. */
        for (int y = top; y < end; y++)
            average(stele_plane_row(&job->out, y) + left, in + left, (size_t)width, &job->down[y],
                    RUN);
    }
}

/* The band is turned on its side, so that its columns are whole vectors. */
STELE_VECTORISED static void filter_across(const filtering *job, int top, int end, float *turned)
{
    float columns[RUN][BAND] = {{0}}, rows[BAND][RUN] = {{0}};
    for (int left = 0; left < job->in->width; left += RUN) {
        size_t size = (size_t)stele_min(RUN, job->in->width - left) * sizeof(float);
        for (int y = top; y < end; y++)
            memcpy(rows[y - top], stele_plane_row(job->in, y) + left, size);
        for (int x = 0; x < RUN; x++)
#pragma GCC unroll 16
            for (int i = 0; i < BAND; i++)
                turned[(size_t)left * BAND + x * BAND + i] = rows[i][x];
    }
    for (int left = 0; left < job->out.width; left += RUN) {
        int width = stele_min(RUN, job->out.width - left);
        for (int x = 0; x < width; x++)
            average(columns[x], turned, BAND, &job->across[left + x], BAND);
        for (int x = 0; x < RUN; x++)
#pragma GCC unroll 16
            for (int i = 0; i < BAND; i++)
                rows[i][x] = columns[x][i];
        for (int y = top; y < end; y++)
            memcpy(stele_plane_row(&job->out, y) + left, rows[y - top],
                   (size_t)width * sizeof(float));
    }
}

static inline void divide(float *restrict out, const float *sums, const float *totals, int width)
{
    for (int x = 0; x < width; x++)
        out[x] = sums[x] / totals[x];
}

/* With zeros past its ends, every column of a row has the same weights, so none need be turned. */
STELE_VECTORISED static void blur_band(const filtering *job, int top, int end, float *padded)
{
    filter_down(job, top, end, NULL);
    int width = job->out.width, reach = job->kernel->count / 2;
    memset(padded, 0, (size_t)(width + 2 * reach + RUN) * sizeof(float));
    for (int y = top; y < end; y++) {
        float *row = stele_plane_row(&job->out, y), sums[RUN];
        memcpy(padded + reach, row, (size_t)width * sizeof(float));
        for (int left = 0; left < width; left += RUN) {
            mix(sums, padded + left, 1, job->kernel, RUN);
            if (left + RUN <= width)
                divide(row + left, sums, job->totals + left, RUN);
            else
                divide(row + left, sums, job->totals + left, width - left);
        }
    }
}

/* Returns the job's plane, which has no values if memory ran out. */
static stele_plane run(filtering job, band_maker *make_band)
{
    job.out = stele_plane_unset(job.out.width, job.out.height);
    bool ok = true;
    size_t pixels = stele_plane_area(job.in) + stele_plane_area(&job.out);
#pragma omp parallel if (pixels >= LEAST_SHARED) reduction(&& : ok)
    {
        size_t size = sizeof(float[BAND]);
        float *room = job.out.values ? aligned_alloc(size, (job.in->width + RUN) * size) : NULL;
        ok = room;
#pragma omp for nowait
        for (int top = 0; top < job.out.height; top += BAND)
            if (room) make_band(&job, top, stele_min(top + BAND, job.out.height), room);
        free(room);
    }
    if (!ok) stele_plane_release(&job.out);
    return job.out;
}

/* Along one axis: the other keeps its length. */
static stele_plane stretch(const stele_plane *plane, int width, int height)
{
    if (!plane->values) return *plane;
    bool across = width != plane->width;
    int from = across ? plane->width : plane->height, to = across ? width : height;
    taps *list = list_taps(from, to, (filter){triangle, fmaxf((float)from / (float)to, 1), 1});
    if (!list) return (stele_plane){0};
    stele_plane out = run((filtering){{width, height, NULL}, plane, .down = list, .across = list},
                          across ? filter_across : filter_down);
    free(list);
    return out;
}

stele_plane stele_plane_resize(const stele_plane *plane, int width, int height)
{
    if (width == plane->width || height == plane->height) return stretch(plane, width, height);
    /* The pass along the rows is the dearer, so it goes where there are fewer. */
    stele_plane out = height < plane->height ? stretch(plane, plane->width, height)
                                             : stretch(plane, width, plane->height);
    stele_plane_replace(&out, stretch(&out, width, height));
    return out;
}

static stele_plane blur_directly(const stele_plane *plane, float sigma)
{
    if (!plane->values) return *plane;
    filter f = {gaussian, fmaxf(sigma, 0.01F), 3.5F};
    int reach = stele_min((int)(f.reach * f.scale), plane->width - 1), span = 2 * reach + 1;
    taps *down = list_taps(plane->height, plane->height, f);
    float *weights = calloc((size_t)span + (size_t)plane->width, sizeof(float));
    stele_plane out = {0};
    if (down && weights) {
        float *totals = weights + span;
        for (int lag = -reach; lag <= reach; lag++) {
            float weight = weights[reach + lag] = gaussian((float)lag / f.scale);
            for (int x = stele_max(-lag, 0); x < plane->width - stele_max(lag, 0); x++)
                totals[x] += weight;
        }
        taps kernel = {.count = span, .weights = weights};
        out = run((filtering){*plane, plane, down, .kernel = &kernel, .totals = totals}, blur_band);
    }
    free(weights);
    free(down);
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
