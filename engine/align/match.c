#include "engine/align/match.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "kernels/integers.h"
#include "kernels/vectorised.h"

/* The variance of levelled grooves under which a surface is taken to be blank. */
static const float BLANK = 0.1F;

typedef struct {
    float sum, squares;
} moments;

STELE_VECTORISED static moments moments_of(const stele_plane *plane)
{
    float sum = 0, squares = 0;
    size_t count = stele_plane_area(plane);
#pragma omp simd reduction(+ : sum, squares)
    for (size_t i = 0; i < count; i++) {
        sum += plane->values[i];
        squares += plane->values[i] * plane->values[i];
    }
    return (moments){sum, squares};
}

static inline float correlation(float product, moments drawing, moments patch, float count)
{
    float spread = patch.squares - patch.sum * patch.sum / count + BLANK * count;
    return (product - drawing.sum * patch.sum / count) /
           sqrtf(spread * (drawing.squares - drawing.sum * drawing.sum / count));
}

float stele_match_patch(const stele_plane *drawing, const stele_plane *patch)
{
    float product = 0;
    size_t count = stele_plane_area(drawing);
#pragma omp simd reduction(+ : product)
    for (size_t i = 0; i < count; i++)
        product += drawing->values[i] * patch->values[i];
    return correlation(product, moments_of(drawing), moments_of(patch), count);
}

static void sum_along(stele_slide *slide, int top, int rows)
{
    const stele_plane *grooves = slide->grooves;
    float *sums = stele_plane_row(&slide->sums, top) + 1;
    float *squares = stele_plane_row(&slide->squares, top) + 1;
    for (int y = 0; y < rows * STELE_DIRECTIONS; y++) {
        const float *row = stele_plane_row(grooves, (slide->top + top) * STELE_DIRECTIONS + y);
#pragma omp simd
        for (int x = 0; x < grooves->width; x++) {
            sums[x] += row[x];
            squares[x] += row[x] * row[x];
        }
    }
    for (int x = 0; x < grooves->width; x++) {
        sums[x] += sums[x - 1];
        squares[x] += squares[x - 1];
    }
}

bool stele_slide_begin(stele_slide *slide, const stele_plane *grooves, int rows, int top, int tops)
{
    *slide = (stele_slide){grooves, top, stele_plane_new(grooves->width + 1, tops),
                           stele_plane_new(grooves->width + 1, tops)};
    if (!grooves->values || !slide->sums.values || !slide->squares.values) return false;
    for (int i = 0; i < tops; i++)
        sum_along(slide, i, rows);
    return true;
}

void stele_slide_release(stele_slide *slide)
{
    stele_plane_release(&slide->squares);
    stele_plane_release(&slide->sums);
}

enum { BLOCK = 64, LANES = 16, MOST_TAPS = 4096 };

/* One of a drawing's values. Most are 0, and get no tap. */
typedef struct {
    int offset;
    float weight;
} tap;

/* Inlined with a full block, its sums stay in registers. Without the lanes GCC vectorises the loop
 * over taps instead, which is many times slower. */
STELE_INLINED void multiply_block(float *restrict products, const float *from, const tap *taps,
                                  int count, int width)
{
    float sums[BLOCK] = {0};
    for (int i = 0; i < count; i++)
#pragma GCC unroll 4
        for (int left = 0; left < width; left += LANES)
#pragma omp simd
            for (int x = left; x < stele_min(left + LANES, width); x++)
                sums[x] += taps[i].weight * from[taps[i].offset + x];
    memcpy(products, sums, width * sizeof *sums);
}

STELE_INNER_PRODUCT static void multiply(float *products, const float *from, const tap *taps,
                                         int count, int places)
{
    if (places < BLOCK) {
        multiply_block(products, from, taps, count, places);
        return;
    }
    for (int x = 0; x < places; x += BLOCK) {
        int left = stele_min(x, places - BLOCK);
        multiply_block(products + left, from + left, taps, count, BLOCK);
    }
}

STELE_VECTORISED static void normalise(float *restrict products, const stele_slide *slide, int top,
                                       const stele_plane *drawing, moments own)
{
    const float *sums = stele_plane_row(&slide->sums, top);
    const float *squares = stele_plane_row(&slide->squares, top);
    int width = drawing->width, places = slide->grooves->width - width + 1;
    float count = stele_plane_area(drawing);
#pragma omp simd
    for (int x = 0; x < places; x++)
        products[x] = correlation(
            products[x], own, (moments){sums[x + width] - sums[x], squares[x + width] - squares[x]},
            count);
}

void stele_slide_match(stele_plane *matches, const stele_slide *slide, const stele_plane *drawing)
{
    int width = slide->grooves->width, places = width - drawing->width + 1, count = 0;
    memset(matches->values, 0, stele_plane_area(matches) * sizeof(float));
    assert(stele_plane_area(drawing) < MOST_TAPS);
    tap taps[MOST_TAPS];
    for (int y = 0; y < drawing->height; y++)
        for (int x = 0; x < drawing->width; x++) {
            taps[count] = (tap){y * width + x, stele_plane_row(drawing, y)[x]};
            count += taps[count].weight > 0;
        }
    moments own = moments_of(drawing);
    for (int top = 0; places > 0 && top < matches->height; top++) {
        const float *from = stele_plane_row(slide->grooves, (slide->top + top) * STELE_DIRECTIONS);
        multiply(stele_plane_row(matches, top), from, taps, count, places);
        normalise(stele_plane_row(matches, top), slide, top, drawing, own);
    }
}
