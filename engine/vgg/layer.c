#include "engine/vgg/layer.h"

#include <stdlib.h>

void stele_layer_release(stele_layer *layer, stele_backend *backend)
{
    backend->ops->filter_close(backend, layer->filters[STELE_FORWARD]);
    backend->ops->filter_close(backend, layer->filters[STELE_BACKWARD]);
    backend->ops->release(backend, layer->bias);
}

stele_box stele_layer_grid(const stele_layer *layer, stele_box picture)
{
    return (stele_box){0, 0, picture.width / layer->scale, picture.height / layer->scale};
}

static stele_region *neighbours(const stele_layer *layer, const stele_region *region,
                                stele_box picture)
{
    stele_box grid = stele_layer_grid(layer, picture);
    return stele_region_dilate(region, 1, grid.width, grid.height);
}

stele_region *stele_layer_reads(const stele_layer *layer, const stele_region *outputs,
                                stele_box picture)
{
    return layer->kind == STELE_LAYER_POOL ? stele_region_enlarge(outputs, 2)
                                           : neighbours(layer, outputs, picture);
}

stele_region *stele_layer_changes(const stele_layer *layer, const stele_region *inputs,
                                  stele_box picture)
{
    if (layer->kind != STELE_LAYER_POOL) return neighbours(layer, inputs, picture);
    stele_region *cells = stele_region_shrink(inputs, 2);
    stele_region_replace(&cells, stele_region_clip(cells, stele_layer_grid(layer, picture)));
    return cells;
}

/* The data gradient is the same convolution with the filter turned round and its sides swapped. */
static void order_weights(float *ordered, const stele_layer *layer, stele_link_direction direction)
{
    enum { STRIP = 16 }; /* Outputs taken together, so that the transposed writes fill lines. */
    size_t inputs = (size_t)layer->weights.inputs, outputs = (size_t)layer->weights.outputs;
    for (size_t strip = 0; strip < outputs; strip += STRIP)
        for (size_t i = 0; i < inputs; i++) {
            float gain = layer->input_gains ? layer->input_gains[i] : 1;
            for (size_t tap = 0; tap < 9; tap++)
                for (size_t o = strip; o < strip + STRIP; o++) {
                    size_t place = direction == STELE_FORWARD ? (o * 9 + tap) * inputs + i
                                                              : (i * 9 + 8 - tap) * outputs + o;
                    ordered[place] = gain * layer->weights.weight[(o * inputs + i) * 9 + tap];
                }
        }
}

static stele_filter *filter_for(stele_layer *layer, stele_link_direction direction,
                                stele_backend *backend)
{
    const stele_conv_weights *weights = &layer->weights;
    size_t bias_size = (size_t)weights->outputs * sizeof(float);
    if (!layer->bias) {
        STELE_DO(backend, allocate, &layer->bias, bias_size);
        STELE_DO(backend, upload, layer->bias, weights->bias, bias_size);
    }
    if (layer->filters[direction]) return layer->filters[direction];

    stele_filter_shape shape = {weights->inputs, weights->outputs, layer->type};
    if (direction == STELE_BACKWARD)
        shape = (stele_filter_shape){weights->outputs, weights->inputs, layer->type};
    float *ordered = malloc(9 * (size_t)weights->inputs * bias_size);
    if (stele_backend_has(backend, ordered)) order_weights(ordered, layer, direction);
    STELE_DO(backend, filter_open, &layer->filters[direction], shape, ordered);
    free(ordered);
    return layer->filters[direction];
}

stele_link stele_layer_link(stele_layer *layer, stele_link_direction direction, stele_layout from,
                            const stele_region *onto, stele_arena *arena)
{
    stele_link link = {.backend = arena->backend, .layer = layer, .direction = direction};
    if (layer->kind == STELE_LAYER_CONV) {
        stele_filter *filter = filter_for(layer, direction, arena->backend);
        link.plan = stele_arena_plan(arena, filter, from, onto);
        return link;
    }
    bool forward = direction == STELE_FORWARD;
    link.mix = (stele_mix){.rows = (int)onto->area, .width = forward ? 4 : 1, .scale = 0.25f};
    int *sources = forward ? stele_index_tiles(from, onto, 2, 0) : stele_index_parents(from, onto);
    link.mix.sources =
        stele_arena_adopt(arena, sources, onto->area * (size_t)link.mix.width * sizeof(int));
    return link;
}

void stele_link_run(const stele_link *link, stele_tensor in, stele_sink sink)
{
    if (link->layer->kind == STELE_LAYER_POOL) {
        stele_mix mix = link->mix;
        mix.in = in;
        STELE_DO(link->backend, mix, &mix, &sink);
        return;
    }
    if (link->direction == STELE_FORWARD) {
        sink.bias = link->layer->bias;
        sink.rectify = true;
    }
    STELE_DO(link->backend, convolve, link->plan, in, &sink);
}
