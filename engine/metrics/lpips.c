#include "engine/metrics/lpips.h"

#include <math.h>

#include "engine/image/boxes.h"
#include "engine/image/walk.h"
#include "engine/metrics/flow.h"
#include "kernels/element.h"
#include "kernels/vectorised.h"

enum { CELL = 16, WIDEST_STRIP = 2048 };

typedef struct {
    const stele_comparison *comparison;
    double whole[STELE_MOST_JUDGED], masked[STELE_MOST_JUDGED];
} tally;

STELE_ELEMENT float load(const void *values, int i, stele_type type)
{
    return type == STELE_BF16 ? stele_from_bf16(((const uint16_t *)values)[i])
                              : ((const float *)values)[i];
}

/* The weighted square distance between two vectors, each scaled to length 1. */
STELE_ELEMENT float distance_as(const void *a, const void *b, const stele_trunk_stage *tap,
                                stele_type type)
{
    float squares_a = 0, squares_b = 0, sum = 0;
#pragma omp simd reduction(+ : squares_a, squares_b)
    for (int c = 0; c < tap->channels; c++) {
        squares_a += load(a, c, type) * load(a, c, type);
        squares_b += load(b, c, type) * load(b, c, type);
    }
    float gain_a = 1 / (sqrtf(squares_a) + 1e-10F), gain_b = 1 / (sqrtf(squares_b) + 1e-10F);
#pragma omp simd reduction(+ : sum)
    for (int c = 0; c < tap->channels; c++) {
        float gap = gain_a * load(a, c, type) - gain_b * load(b, c, type);
        sum += tap->head[c] * gap * gap;
    }
    return sum;
}

STELE_VECTORISED static void measure_run(float *distances, const stele_tap_rows *rows, int picture,
                                         stele_run run)
{
    size_t size = stele_row_size(rows->values[0]);
    const char *a = (char *)rows->values[0].data + run.first * size;
    const char *b = (char *)rows->values[picture].data + run.first * size;
    for (int x = run.x0; x < run.x1; x++, a += size, b += size)
        distances[x - rows->own.x] = rows->stage->type == STELE_BF16
                                         ? distance_as(a, b, rows->stage, STELE_BF16)
                                         : distance_as(a, b, rows->stage, STELE_F32);
}

/* Where a pixel falls between two positions, as in PyTorch's bilinear enlargement. */
typedef struct {
    int at[2];
    float shares[2]; /* 0 for a position outside the box, which other rows or strips account for. */
} between;

static between place_pixel(int pixel, int pixels, int positions, int first, int count)
{
    double exact = MAX((pixel + 0.5) * positions / pixels - 0.5, 0);
    int low = (int)exact;
    between found = {{low - first, MIN(low + 1, positions - 1) - first},
                     {(float)(low + 1 - exact), (float)(exact - low)}};
    for (int i = 0; i < 2; i++)
        if (found.at[i] < 0 || found.at[i] >= count) found.at[i] = 0, found.shares[i] = 0;
    return found;
}

/* Over the masked pixels, of the distances enlarged to the picture's size. */
static double sum_masked(const float *distances, const stele_tap_rows *rows,
                         const stele_comparison *comparison)
{
    stele_box own = rows->own, grid = rows->grid;
    int width = comparison->reference->width, height = comparison->reference->height;
    double across = (double)width / grid.width, down = (double)height / grid.height, sum = 0;
    stele_box near = {(int)((own.x - 1) * across), (int)((own.y - 1) * down),
                      (int)((own.width + 3) * across), (int)((own.height + 3) * down)};
    for (stele_walk walk = stele_walk_start(comparison->mask, near); stele_walk_next(&walk);) {
        between y = place_pixel(walk.run.y, height, grid.height, own.y, own.height);
        for (int pixel = walk.run.x0; pixel < walk.run.x1; pixel++) {
            between x = place_pixel(pixel, width, grid.width, own.x, own.width);
            for (int i = 0; i < 4; i++)
                sum += y.shares[i / 2] * x.shares[i % 2] *
                       distances[y.at[i / 2] * own.width + x.at[i % 2]];
        }
    }
    return sum;
}

static void visit(void *context, const stele_tap_rows *rows)
{
    tally *total = context;
    const stele_comparison *comparison = total->comparison;
    stele_box own = rows->own;
    if (stele_box_area(own) == 0) return;
    size_t area = (size_t)own.width * (size_t)own.height;
    g_autofree float *distances = g_new0(float, area);
    for (int judged = 0; judged < stele_comparison_count(comparison); judged++) {
#pragma omp parallel for schedule(dynamic)
        for (int y = 0; y < own.height; y++) {
            stele_walk walk =
                stele_walk_start(rows->held, (stele_box){own.x, own.y + y, own.width, 1});
            while (stele_walk_next(&walk))
                measure_run(distances + (size_t)y * (size_t)own.width, rows, 1 + judged, walk.run);
        }
        double sum = 0;
        for (size_t i = 0; i < area; i++)
            sum += distances[i];
        total->whole[judged] += sum / rows->grid.width / rows->grid.height;
        if (comparison->mask)
            total->masked[judged] +=
                sum_masked(distances, rows, comparison) / (double)comparison->mask->area;
    }
}

static bool cells_differ(const float *a, const float *b, stele_box row, int x)
{
    size_t size = 3 * (size_t)MIN(CELL, row.width - x) * sizeof *a;
    for (size_t y = 0, at = 3 * (size_t)x; y < (size_t)row.height; y++, at += 3 * (size_t)row.width)
        if (memcmp(a + at, b + at, size) != 0) return true;
    return false;
}

/* One row of cells. `room` holds it three times. */
static stele_status add_unequal(stele_region *cells, const stele_comparison *comparison,
                                stele_box row, float *room, stele_error *err)
{
    size_t size = 3 * (size_t)row.width * CELL,
           last = (size_t)stele_comparison_count(comparison) - 1;
    float *first = room + size, *second = first + last * size;
    if (stele_picture_read(comparison->reference, row, room, err) ||
        stele_picture_read(comparison->judged[0], row, first, err) ||
        (last && stele_picture_read(comparison->judged[last], row, second, err)))
        return err->status;
    for (int x = 0; x < row.width; x += CELL)
        if ((cells_differ(room, first, row, x) || cells_differ(room, second, row, x)) &&
            !stele_region_add(cells, row.y / CELL, x / CELL, x / CELL + 1))
            return stele_fail_memory(err);
    return STELE_OK;
}

/* The cells in which any judged picture differs from the reference. Always free *out. */
static stele_status find_unequal(stele_region **out, const stele_comparison *comparison,
                                 const stele_watch *watch, stele_error *err)
{
    int width = comparison->reference->width, height = comparison->reference->height;
    *out = stele_region_new();
    if (!*out) return stele_fail_memory(err);
    float *room = g_new(float, (size_t)width * 3 * CELL * STELE_MOST_FLOWING);
    stele_status status = STELE_OK;
    for (int y = 0; !status && y < height; y += CELL) {
        status = stele_watch_tell(watch, (stele_progress){"scoring", y, height}, err);
        if (!status)
            status = add_unequal(*out, comparison, (stele_box){0, y, width, MIN(CELL, height - y)},
                                 room, err);
    }
    g_free(room);
    return status;
}

static stele_status sweep(tally *total, const stele_trunk *trunk, const stele_region *unequal,
                          const stele_watch *watch, stele_error *err)
{
    const stele_comparison *comparison = total->comparison;
    int width = comparison->reference->width, height = comparison->reference->height;
    if (!stele_flow_fits(trunk, width, height))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "the picture is too small for %s",
                          trunk->weights[0].name);
    int strip = CELL * stele_ceil_div(width, CELL * stele_ceil_div(width, WIDEST_STRIP));
    stele_status status = STELE_OK;
    for (int left = 0; !status && left < width; left += strip) {
        stele_box cells = {(left - STELE_FLOW_REACH) / CELL, 0,
                           (strip + 2 * STELE_FLOW_REACH) / CELL, height};
        stele_region *near = stele_region_clip(unequal, cells);
        stele_region_replace(&near, stele_region_enlarge(near, CELL));
        stele_region_replace(&near, stele_region_clip(near, (stele_box){0, 0, width, height}));
        stele_flow flow = {trunk,
                           {comparison->reference, comparison->judged[0], comparison->judged[1]},
                           1 + stele_comparison_count(comparison),
                           left,
                           left + strip,
                           near,
                           visit,
                           total};
        status = stele_flow_run(&flow, watch, err);
        stele_region_free(near);
    }
    return status;
}

/* *unequal is found when first needed, since a machine may have no weights at all. */
static stele_status measure_on(stele_metrics *metrics, stele_lpips_network network,
                               stele_engine *engine, const stele_comparison *comparison,
                               stele_region **unequal, const stele_watch *watch, stele_error *err)
{
    stele_metric whole = network == STELE_ON_VGG ? STELE_LPIPS_VGG : STELE_LPIPS_ALEX,
                 masked = whole + 1;
    const stele_trunk *trunk = NULL;
    tally total = {.comparison = comparison};
    stele_status status =
        stele_engine_trunk(&trunk, engine, (int)network, comparison->options, err);
    if (!status && !*unequal) status = find_unequal(unequal, comparison, watch, err);
    if (!status) status = sweep(&total, trunk, *unequal, watch, err);
    if (!status) memcpy(metrics->weights[network], trunk->weights, sizeof trunk->weights);
    if (status == STELE_ERR_DEVICE) stele_engine_recover(engine);
    if (status && status != STELE_ERR_MODEL) return status;
    for (int i = 0; i < metrics->count; i++) {
        metrics->of[i].values[whole] = total.whole[i];
        if (comparison->mask) metrics->of[i].values[masked] = total.masked[i];
        if (status)
            stele_scores_excuse(&metrics->of[i], whole, comparison->mask ? masked : whole,
                                err->detail);
    }
    *err = (stele_error){0};
    return STELE_OK;
}

stele_status stele_lpips_measure(stele_metrics *metrics, stele_engine *engine,
                                 const stele_comparison *comparison, const stele_watch *watch,
                                 stele_error *err)
{
    stele_region *unequal = NULL;
    stele_status status = STELE_OK;
    for (stele_lpips_network network = 0; !status && network < STELE_LPIPS_NETWORKS; network++)
        status = measure_on(metrics, network, engine, comparison, &unequal, watch, err);
    stele_region_free(unequal);
    return status;
}
