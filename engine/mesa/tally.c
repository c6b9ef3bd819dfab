#include "engine/mesa/tally.h"

#include <stdlib.h>

#include "kernels/integers.h"

stele_tally stele_tally_open(const stele_vgg *vgg, int tap, stele_box picture,
                             const stele_region *over, stele_arena *arena)
{
    const stele_layer *layer = &vgg->layers[vgg->tap_layers[tap]];
    stele_tally tally = {vgg->tap_layers[tap], layer->scale, layer->channels, .over = over};
    stele_box grid = stele_layer_grid(layer, picture);
    stele_box pooled = {0, 0, grid.width * layer->scale, grid.height * layer->scale};
    stele_region *pixels = over ? stele_region_clip(over, pooled) : stele_region_box(pooled);
    tally.positions = stele_region_shrink(pixels, layer->scale);
    if (stele_backend_has(arena->backend, tally.positions))
        tally.total_weight = (double)pixels->area / (layer->scale * layer->scale);
    stele_region_free(pixels);
    tally.sum = stele_arena_zeros(arena, stele_tally_cells(&tally) * sizeof(float));
    return tally;
}

/* Adds one line of pixels to the weights of a run of positions. */
static void add_line(float *weights, stele_run cells, const stele_region *over, int y, int scale)
{
    int left = cells.x0 * scale, right = cells.x1 * scale;
    float each = 1 / (float)(scale * scale);
    for (size_t i = stele_region_seek(over, left, y);
         i < over->run_count && over->runs[i].y == y && over->runs[i].x0 < right; i++)
        for (int x = stele_max(over->runs[i].x0, left); x < stele_min(over->runs[i].x1, right); x++)
            weights[x / scale - cells.x0] += each;
}

const float *stele_tally_weights(const stele_tally *tally, const stele_region *part,
                                 stele_arena *arena)
{
    if (!tally->over) return NULL;
    float *weights = calloc(part->area, sizeof *weights);
    for (size_t i = 0; weights && i < part->run_count; i++) {
        stele_run cells = part->runs[i];
        for (int y = cells.y * tally->scale; y < (cells.y + 1) * tally->scale; y++)
            add_line(weights + cells.first, cells, tally->over, y, tally->scale);
    }
    return stele_arena_adopt(arena, weights, part->area * sizeof *weights);
}

static void add_part(const stele_tally *tally, const stele_window *window, const stele_region *part)
{
    stele_backend *backend = window->arena->backend;
    stele_mix gather = stele_window_gather(window, part);
    stele_sink plain = {
        .out = stele_arena_tensor(window->arena, gather.in.type, part->area, tally->channels)};
    stele_sink weighted = plain;
    STELE_DO(backend, mix, &gather, &plain);
    gather.row_scales = stele_tally_weights(tally, part, window->arena);
    if (gather.row_scales) {
        weighted.out =
            stele_arena_tensor(window->arena, gather.in.type, part->area, tally->channels);
        STELE_DO(backend, mix, &gather, &weighted);
    }
    STELE_DO(backend, gram, tally->sum, weighted.out, plain.out, (float)(1 / tally->total_weight),
             true);
}

void stele_tally_add(const stele_tally *tally, const stele_window *window)
{
    if (!tally->positions || window->layer != tally->layer) return;
    stele_region *part = stele_region_clip(tally->positions, window->box);
    if (stele_backend_has(window->arena->backend, part) && part->area)
        add_part(tally, window, part);
    stele_region_free(part);
}

float *stele_tally_download(const stele_tally *tally, stele_backend *backend)
{
    size_t bytes = stele_tally_cells(tally) * sizeof(float);
    float *sum = malloc(bytes);
    stele_backend_has(backend, sum);
    STELE_DO(backend, download, sum, tally->sum, bytes);
    return sum;
}
