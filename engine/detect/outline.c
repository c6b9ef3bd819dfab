#include "engine/detect/outline.h"

#include <stdlib.h>

enum { BINS = 64, ROUNDS = 3 };
static const float tone_bin = 0.04F, grain_bin = 0.12F;

/* Each pixel's place in a histogram of tone and grain that is centred on the seed's. For free();
 * NULL when memory ran out. */
static int *classify(const stele_looks *looks, const stele_plane *seed, stele_box box)
{
    stele_zone own = stele_zone_of(seed, box);
    float tone = stele_zone_quantile(own, &looks->tone, 0.5F, looks->scratch);
    float grain = stele_zone_quantile(own, &looks->grain, 0.5F, looks->scratch);
    int *bins = calloc(stele_plane_area(seed), sizeof *bins);
    for (int y = 0; bins && y < box.height; y++)
        for (int x = 0; x < box.width; x++) {
            size_t at = stele_plane_index(&looks->tone, box.x + x, box.y + y);
            int row = (int)((looks->tone.values[at] - tone) / tone_bin + BINS / 2.0F);
            int column = (int)((looks->grain.values[at] - grain) / grain_bin + BINS / 2.0F);
            bins[stele_plane_index(seed, x, y)] =
                CLAMP(row, 0, BINS - 1) * BINS + CLAMP(column, 0, BINS - 1);
        }
    return bins;
}

/* The logarithm of each bin's share of the pixels at those depths. */
static stele_plane likelihoods(const int *bins, const stele_plane *depths, float low, float high)
{
    const float rarest = 2e-5F;
    g_auto(stele_plane) counts = stele_plane_new(BINS, BINS);
    if (!counts.values || !depths->values) return (stele_plane){0};
    float total = 1;
    for (size_t i = 0; i < stele_plane_area(depths); i++)
        if (depths->values[i] > low && depths->values[i] <= high) counts.values[bins[i]]++, total++;
    stele_plane out = stele_plane_blur(&counts, 1.2F);
    for (size_t i = 0; out.values && i < stele_plane_area(&out); i++)
        out.values[i] = logf(out.values[i] / total + rarest);
    return out;
}

static void redraw(stele_plane *shape, const int *bins, float height)
{
    const float surest = 2;
    g_auto(stele_plane) depths = stele_shape_depths(shape);
    g_auto(stele_plane) odds = likelihoods(bins, &depths, 0, INFINITY);
    g_auto(stele_plane) around = likelihoods(bins, &depths, -height, -height / 4);
    stele_plane_add(&odds, -1, &around);
    STELE_NEEDS(shape, &odds);
    for (size_t i = 0; i < stele_plane_area(shape); i++)
        shape->values[i] = CLAMP(odds.values[bins[i]], -surest, surest);
    stele_plane_replace(shape, stele_plane_blur(shape, 0.07F * height));
    for (size_t i = 0; shape->values && i < stele_plane_area(shape); i++)
        shape->values[i] = shape->values[i] > 0.2F && depths.values[i] > -0.4F * height;
    stele_shape_open(shape, 0.17F * height);
}

stele_plane stele_outline_find(const stele_looks *looks, const stele_plane *seed, stele_box box)
{
    int *bins = classify(looks, seed, box);
    if (!bins) return (stele_plane){0};
    stele_plane shape = stele_plane_copy(seed);
    for (int round = 0; round < ROUNDS; round++) {
        redraw(&shape, bins, looks->height);
        stele_shape_keep(&shape, seed);
        stele_shape_fill(&shape);
    }
    free(bins);
    return shape;
}
