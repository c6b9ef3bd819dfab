/* A network's layers: what each reaches, and how it runs on some of its positions. */
#ifndef STELE_ENGINE_VGG_LAYER_H
#define STELE_ENGINE_VGG_LAYER_H

#include "engine/nn/arena.h"
#include "engine/vgg/vgg.h"

typedef enum {
    STELE_LAYER_INPUT,
    STELE_LAYER_CONV, /* 3 x 3 with zero padding, then ReLU. */
    STELE_LAYER_POOL, /* The mean of 2 x 2; an odd last row or column is dropped. */
} stele_layer_kind;

typedef enum { STELE_FORWARD, STELE_BACKWARD } stele_link_direction;

typedef struct {
    stele_layer_kind kind;
    stele_type type;
    int channels;
    int scale; /* Pixels to a position, along each axis. */
    stele_conv_weights weights;
    const float *input_gains; /* NULL, or a factor for each input, folded into the filter. */
    stele_filter *filters[2]; /* By direction, made on first use. */
    void *bias;
} stele_layer;

void stele_layer_release(stele_layer *layer, stele_backend *backend);

/* The layer's positions, on a picture of the given size. */
stele_box stele_layer_grid(const stele_layer *layer, stele_box picture);

/* The positions of the layer before that `outputs` depend on. */
stele_region *stele_layer_reads(const stele_layer *layer, const stele_region *outputs,
                                stele_box picture);

/* The positions that depend on `inputs` of the layer before. */
stele_region *stele_layer_changes(const stele_layer *layer, const stele_region *inputs,
                                  stele_box picture);

/* A layer, planned for given positions in one direction. */
typedef struct {
    stele_backend *backend;
    const stele_layer *layer;
    stele_link_direction direction;
    const stele_plan *plan;
    stele_mix mix;
} stele_link;

/* Backward, `from` holds this layer's gradient and `onto` is in the layer before. */
stele_link stele_layer_link(stele_layer *layer, stele_link_direction direction, stele_layout from,
                            const stele_region *onto, stele_arena *arena);

/* Forward, the link adds its own bias and ReLU to the sink. Backward, `in` is the gradient before
 * that ReLU, so the link after this one should have gated it. */
void stele_link_run(const stele_link *link, stele_tensor in, stele_sink sink);

#endif
