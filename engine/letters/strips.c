#include "engine/letters/strips.h"

#include <math.h>
#include <string.h>

#include "kernels/integers.h"
#include "kernels/vectorised.h"

enum {
    CELL = 8,    /* Pixels of a row that are summed together, whatever the slope. */
    SLOPES = 12, /* Tried each side of level, to 20 degrees. */
    STEP_ROWS = 4,
};
static const float SLOPE_STEP = 0.03F; /* Under 1 px of error at a strip's ends. */
static const float STROKE_SIGMA = 0.9F;
/* Differences below about a quarter of an 8-bit level are rounding, as on a clean backdrop. */
static const float FAINTEST = 0.001F;

/* One row for each column of cells, so that a slope is only an offset in memory. */
typedef struct {
    stele_plane strokes, bars, intact;
} cell_sums;

/* A difference counts without its sign, so ink, paint and light and shadow are alike. The square
 * root keeps one hard edge from outweighing many faint strokes. */
static float strength(float sum_of_three_differences)
{
    return sqrtf(fabsf(sum_of_three_differences) / 3 + FAINTEST);
}

static inline float add_up(const float v[CELL])
{
    return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

/* `lost` is a row of how near the damage is. */
STELE_VECTORISED static void sum_row(cell_sums *cells, const stele_plane *smooth, const float *lost,
                                     int y)
{
    const float *above = stele_plane_row(smooth, stele_max(y - 1, 0));
    const float *row = stele_plane_row(smooth, y);
    const float *below = stele_plane_row(smooth, stele_min(y + 1, smooth->height - 1));
    for (int cell = 0; cell < cells->strokes.height; cell++) {
        float strokes[CELL], bars[CELL], intact[CELL];
#pragma omp simd
        for (int i = 0; i < CELL; i++) {
            int x = 1 + cell * CELL + i;
            float left = above[x - 1] + row[x - 1] + below[x - 1];
            float right = above[x + 1] + row[x + 1] + below[x + 1];
            float top = above[x - 1] + above[x] + above[x + 1];
            float bottom = below[x - 1] + below[x] + below[x + 1];
            intact[i] = stele_clampf(1 - 4 * lost[x], 0, 1); /* The damage's edge is no stroke. */
            strokes[i] = intact[i] * strength(right - left);
            bars[i] = intact[i] * strength(bottom - top);
        }
        stele_plane_row(&cells->strokes, cell)[y] = add_up(strokes);
        stele_plane_row(&cells->bars, cell)[y] = add_up(bars);
        stele_plane_row(&cells->intact, cell)[y] = add_up(intact);
    }
}

static bool sum_cells(cell_sums *cells, int count, const stele_plane *grey,
                      const stele_plane *damage)
{
    stele_plane smooth = stele_plane_blur(grey, STROKE_SIGMA);
    stele_plane spread =
        damage ? stele_plane_blur(damage, 2 * STROKE_SIGMA) : stele_plane_new(grey->width, 1);
    cells->strokes = stele_plane_new(grey->height, count);
    cells->bars = stele_plane_new(grey->height, count);
    cells->intact = stele_plane_new(grey->height, count);
    bool ok = smooth.values && spread.values && cells->strokes.values && cells->bars.values &&
              cells->intact.values;
    for (int y = 0; ok && y < grey->height; y++)
        sum_row(cells, &smooth, stele_plane_row(&spread, damage ? y : 0), y);
    stele_plane_release(&spread);
    stele_plane_release(&smooth);
    return ok;
}

STELE_VECTORISED static void sum_strips(stele_plane *sums, const stele_plane *cells,
                                        const stele_strips *strips)
{
    int rows = cells->width, across = strips->width / CELL;
    memset(sums->values, 0, stele_plane_area(sums) * sizeof(float));
    for (int strip = 0; strip < strips->count; strip++) {
        float *sum = stele_plane_row(sums, strip) + 1;
        int first = (int)lroundf(strip * strips->step / CELL);
        for (int i = 0; i < across; i++) {
            const float *cell = stele_plane_row(cells, first + i);
            int drop = (int)lroundf(strips->slope * CELL * (i - 0.5F * (across - 1)));
            int end = stele_min(rows, rows - drop);
#pragma omp simd
            for (int y = stele_max(0, -drop); y < end; y++)
                sum[y] += cell[y + drop];
        }
        for (int y = 0; y < rows; y++)
            sum[y] += sum[y - 1];
    }
}

static void sum_along(stele_strips *strips, const cell_sums *cells, float slope)
{
    strips->slope = slope;
    sum_strips(&strips->strokes, &cells->strokes, strips);
    sum_strips(&strips->intact, &cells->intact, strips);
}

/* Greatest when the sums run along the lines, whose tops and bottoms are then abrupt. */
STELE_VECTORISED static float sharpness(const stele_strips *strips)
{
    float total = 0;
    for (int strip = 0; strip < strips->count; strip++)
#pragma omp simd reduction(+ : total)
        for (int y = STEP_ROWS; y < strips->intact.width - STEP_ROWS; y += 2) {
            float above = stele_strip_intact(strips, strip, y - STEP_ROWS, y);
            float below = stele_strip_intact(strips, strip, y, y + STEP_ROWS);
            float step = (stele_strip_strokes(strips, strip, y, y + STEP_ROWS) -
                          stele_strip_strokes(strips, strip, y - STEP_ROWS, y)) *
                         (above < below ? above : below);
            total += step * step;
        }
    return total;
}

static float find_slope(stele_strips *strips, const cell_sums *cells)
{
    float best = 0, sharpest = 0;
    for (int i = -SLOPES; i <= SLOPES; i++) {
        sum_along(strips, cells, i * SLOPE_STEP);
        float sharp = sharpness(strips);
        if (sharp <= sharpest) continue;
        sharpest = sharp;
        best = strips->slope;
    }
    return best;
}

bool stele_strips_cut(stele_strips *strips, const stele_plane *grey, const stele_plane *damage)
{
    *strips = (stele_strips){0};
    int cell_count = (grey->width - 2) / CELL; /* The outermost pixels have no difference. */
    if (cell_count < 1) return true;

    strips->width = stele_min(cell_count * CELL, STELE_STRIP_WIDTH);
    int spare = cell_count * CELL - strips->width;
    strips->count = 1 + stele_ceil_div(spare, STELE_STRIP_WIDTH / 2);
    strips->step = spare ? (float)spare / (strips->count - 1) : 0;
    strips->strokes = stele_plane_new(grey->height + 1, strips->count);
    strips->bars = stele_plane_new(grey->height + 1, strips->count);
    strips->intact = stele_plane_new(grey->height + 1, strips->count);

    cell_sums cells = {0};
    bool ok = strips->strokes.values && strips->bars.values && strips->intact.values &&
              sum_cells(&cells, cell_count, grey, damage);
    if (ok) {
        sum_along(strips, &cells, find_slope(strips, &cells));
        sum_strips(&strips->bars, &cells.bars, strips);
    }
    stele_plane_release(&cells.intact);
    stele_plane_release(&cells.bars);
    stele_plane_release(&cells.strokes);
    return ok;
}

void stele_strips_release(stele_strips *strips)
{
    stele_plane_release(&strips->intact);
    stele_plane_release(&strips->bars);
    stele_plane_release(&strips->strokes);
}
