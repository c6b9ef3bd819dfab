#include "engine/metrics/fidelity.h"

#include <math.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/image/walk.h"
#include "kernels/vectorised.h"

enum {
    REACH = 5, /* Of Wang's window, a Gaussian of deviation 1.5. */
    WINDOW = 2 * REACH + 1,
    TILE_WIDTH = 256,
    TILE_HEIGHT = 96,
    STRIDE = 3 * (TILE_WIDTH + 2 * REACH),
    TILE_SIZE = STRIDE * (TILE_HEIGHT + 2 * REACH),
    BATCH = 64, /* Tiles between two reports of progress. */
};

static const float window[WINDOW] = {0.00102838F, 0.00759876F, 0.03600077F, 0.10936069F,
                                     0.21300554F, 0.26601172F, 0.21300554F, 0.10936069F,
                                     0.03600077F, 0.00759876F, 0.00102838F};
static const float c1 = 0.01F * 0.01F, c2 = 0.03F * 0.03F;

/* Over samples: the squared difference, and how far SSIM falls short of 1. */
typedef struct {
    double error, error_masked, shortfall, shortfall_masked;
} sums;

typedef struct {
    const stele_picture *pictures[2];
    const stele_region *mask;
    stele_box frame, inner; /* The picture, and where the window fits inside it. */
} pair;

/* As SciPy's `reflect`, which repeats the edge. */
static int mirror(int at, int length)
{
    at = (at < 0 ? -at - 1 : at) % (2 * length);
    return at < length ? at : 2 * length - 1 - at;
}

/* Fills rows of STRIDE with the box and its margin, mirrored past the picture's edges. */
static void pad(float *padded, const float *rgb, stele_box held, stele_box box, stele_box frame)
{
    stele_box wanted = stele_box_grow(box, REACH);
    for (int y = 0; y < wanted.height; y++, padded += STRIDE) {
        size_t line = (size_t)(mirror(wanted.y + y, frame.height) - held.y);
        const float *row = rgb + 3 * line * (size_t)held.width;
        for (int x = wanted.x, count; x < wanted.x + wanted.width; x += count) {
            count = x == held.x ? held.width : 1;
            memcpy(padded + 3 * (size_t)(x - wanted.x),
                   row + 3 * (size_t)(mirror(x, frame.width) - held.x),
                   3 * (size_t)count * sizeof *row);
        }
    }
}

/* The pictures' sum and difference need four means where the pictures would need five, and give
 * exactly 0 where they agree. The sum is centred, to keep its variance precise. */
STELE_INNER_PRODUCT static void shortfall_of_row(float *restrict shortfall, const float *a,
                                                 const float *b, int count)
{
    float columns[4][STRIDE];
#pragma omp simd
    for (int i = 0; i < count + 6 * REACH; i++) {
        float sum = 0, gap = 0, sum2 = 0, gap2 = 0;
#pragma GCC unroll WINDOW
        for (int k = 0; k < WINDOW; k++) {
            float x = a[i + k * STRIDE], y = b[i + k * STRIDE], s = x + y - 1, d = x - y;
            sum += window[k] * s, sum2 += window[k] * s * s;
            gap += window[k] * d, gap2 += window[k] * d * d;
        }
        columns[0][i] = sum, columns[1][i] = gap, columns[2][i] = sum2, columns[3][i] = gap2;
    }
#pragma omp simd
    for (int i = 0; i < count; i++) {
        float sum = 0, gap = 0, sum2 = 0, gap2 = 0;
#pragma GCC unroll WINDOW
        for (int k = 0; k < WINDOW; k++) {
            sum += window[k] * columns[0][i + 3 * k], sum2 += window[k] * columns[2][i + 3 * k];
            gap += window[k] * columns[1][i + 3 * k], gap2 += window[k] * columns[3][i + 3 * k];
        }
        float light = (sum + 1) * (sum + 1) + 2 * c1, light_gap = gap * gap;
        float spread = sum2 - sum * sum + 2 * c2, spread_gap = gap2 - light_gap;
        shortfall[i] = 1 - (light - light_gap) * (spread - spread_gap) /
                               ((light + light_gap) * (spread + spread_gap));
    }
}

/* Adds the pixels of a row from x0 up to x1. */
STELE_VECTORISED static void add_up(double *total, const float *values, int x0, int x1)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 3 * x0; i < 3 * x1; i++)
        sum += values[i];
    *total += sum;
}

/* a and b start at the corner of the margin round the row. */
static void add_row(sums *total, const pair *both, stele_box row, const float *a, const float *b)
{
    enum { MIDDLE = REACH * STRIDE + 3 * REACH };
    float errors[STRIDE] = {0}, shortfall[STRIDE];
#pragma omp simd
    for (int i = 0; i < 3 * row.width; i++)
        errors[i] = (a[MIDDLE + i] - b[MIDDLE + i]) * (a[MIDDLE + i] - b[MIDDLE + i]);
    shortfall_of_row(shortfall, a, b, 3 * row.width);

    stele_box inner = stele_box_intersect(row, both->inner);
    add_up(&total->error, errors, 0, row.width);
    if (stele_box_area(inner) > 0)
        add_up(&total->shortfall, shortfall, inner.x - row.x, inner.x + inner.width - row.x);
    if (!both->mask) return;
    for (stele_walk walk = stele_walk_start(both->mask, row); stele_walk_next(&walk);) {
        add_up(&total->error_masked, errors, walk.run.x0 - row.x, walk.run.x1 - row.x);
        add_up(&total->shortfall_masked, shortfall, walk.run.x0 - row.x, walk.run.x1 - row.x);
    }
}

/* false when memory ran out. `room` holds three tiles. */
static bool add_tile(sums *total, const pair *both, stele_box box, float *room)
{
    stele_error err;
    stele_box held = stele_box_intersect(stele_box_grow(box, REACH), both->frame);
    float *a = room, *b = a + TILE_SIZE, *spare = b + TILE_SIZE;
    if (stele_picture_read(both->pictures[0], held, b, &err) ||
        stele_picture_read(both->pictures[1], held, spare, &err))
        return false;
    if (memcmp((char *)b, (char *)spare, 3 * sizeof *b * (size_t)stele_box_area(held)) == 0)
        return true;
    pad(a, b, held, box, both->frame);
    pad(b, spare, held, box, both->frame);
    for (int y = 0; y < box.height; y++, a += STRIDE, b += STRIDE)
        add_row(total, both, (stele_box){box.x, box.y + y, box.width, 1}, a, b);
    return true;
}

/* Adds in a fixed order, so that the figures do not depend on the threads. */
static bool add_tiles(sums *total, const pair *both, int first, int count)
{
    int across = stele_ceil_div(both->frame.width, TILE_WIDTH);
    sums parts[BATCH] = {0};
    bool ok = true;
#pragma omp parallel reduction(&& : ok)
    {
        g_autofree float *room = g_new(float, 3 * (size_t)TILE_SIZE);
#pragma omp for schedule(dynamic)
        for (int i = first; i < first + count; i++) {
            stele_box box = {i % across * TILE_WIDTH, i / across * TILE_HEIGHT, TILE_WIDTH,
                             TILE_HEIGHT};
            ok = ok &&
                 add_tile(&parts[i - first], both, stele_box_intersect(box, both->frame), room);
        }
    }
    for (const sums *part = parts; part < parts + count; part++) {
        total->error += part->error, total->error_masked += part->error_masked;
        total->shortfall += part->shortfall, total->shortfall_masked += part->shortfall_masked;
    }
    return ok;
}

static void set_psnr(stele_scores *scores, stele_metric metric, double error, double area)
{
    if (error > 0)
        scores->values[metric] = 10 * log10(3 * area / error);
    else
        stele_scores_excuse(scores, metric, metric, "the pictures are equal, so PSNR is infinite");
}

static void conclude(stele_scores *scores, const pair *both, sums total)
{
    set_psnr(scores, STELE_PSNR, total.error, (double)both->frame.width * both->frame.height);
    if (stele_box_area(both->inner) > 0)
        scores->values[STELE_SSIM] =
            1 - total.shortfall / (3.0 * both->inner.width * both->inner.height);
    else
        stele_scores_excuse(scores, STELE_SSIM, STELE_SSIM, "SSIM needs 11 x 11 pixels");
    if (!both->mask) return;
    double area = (double)both->mask->area;
    set_psnr(scores, STELE_PSNR_MASKED, total.error_masked, area);
    scores->values[STELE_SSIM_MASKED] = 1 - total.shortfall_masked / (3 * area);
}

stele_status stele_fidelity_measure(stele_scores *scores, const stele_picture *picture,
                                    const stele_picture *reference, const stele_region *mask,
                                    const stele_watch *watch, stele_error *err)
{
    stele_box frame = {0, 0, picture->width, picture->height};
    pair both = {{picture, reference}, mask, frame, stele_box_grow(frame, -REACH)};
    int tiles = stele_ceil_div(frame.width, TILE_WIDTH) * stele_ceil_div(frame.height, TILE_HEIGHT);
    sums total = {0};
    for (int first = 0; first < tiles; first += BATCH) {
        if (stele_watch_tell(watch, (stele_progress){"scoring", first, tiles}, err))
            return err->status;
        if (!add_tiles(&total, &both, first, stele_min(BATCH, tiles - first)))
            return stele_fail_memory(err);
    }
    conclude(scores, &both, total);
    return STELE_OK;
}
