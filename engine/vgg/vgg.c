#include <stdlib.h>

#include "engine/vgg/network.h"

static_assert((int)STELE_VGG_WIDTH_STEP == (int)STELE_WIDTH_STEP, "the kernels need these widths");

const char *const stele_tap_names[STELE_TAPS] = {"relu1_1", "pool1", "pool2", "pool3", "pool4"};

/* ImageNet's, as the weights were trained. */
const float stele_vgg_mean[STELE_COLOURS] = {0.485f, 0.456f, 0.406f};
const float stele_vgg_gains[STELE_COLOURS] = {1 / 0.229f, 1 / 0.224f, 1 / 0.225f};

stele_vgg_block stele_vgg_block_of(int block, int width, int depth)
{
    return (stele_vgg_block){width << (block < 3 ? block : 3), block < 2 ? 2 : depth};
}

stele_status stele_vgg_open(stele_vgg **out, stele_backend *backend,
                            const stele_vgg_weights *weights, stele_type type, stele_error *err)
{
    stele_vgg *vgg = *out = calloc(1, sizeof *vgg);
    if (!vgg) return stele_fail_memory(err);
    vgg->backend = backend;

    stele_layer *layer = vgg->layers;
    *layer = (stele_layer){STELE_LAYER_INPUT, STELE_F32, STELE_COLOURS, .scale = 1};
    for (int block = 0; block < STELE_VGG_BLOCKS; block++) {
        for (int i = 0; i < weights->depth[block]; i++) {
            stele_conv_weights conv = weights->conv[block][i];
            *++layer =
                (stele_layer){STELE_LAYER_CONV, type, conv.outputs, 1 << block, .weights = conv};
        }
        int channels = layer->channels;
        *++layer = (stele_layer){STELE_LAYER_POOL, type, channels, .scale = 2 << block};
        vgg->tap_layers[block + 1] = (int)(layer - vgg->layers);
    }
    vgg->layer_count = (int)(layer - vgg->layers) + 1;
    vgg->layers[1].input_gains = stele_vgg_gains;
    vgg->tap_layers[0] = 1;
    return STELE_OK;
}

void stele_vgg_close(stele_vgg *vgg)
{
    for (int l = 0; vgg && l < vgg->layer_count; l++)
        stele_layer_release(&vgg->layers[l], vgg->backend);
    free(vgg);
}
