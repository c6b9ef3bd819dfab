/* The inside of a stele_vgg, for the code that runs it. */
#ifndef STELE_ENGINE_VGG_NETWORK_H
#define STELE_ENGINE_VGG_NETWORK_H

#include "engine/vgg/layer.h"

enum {
    STELE_MOST_LAYERS = 1 + STELE_VGG_BLOCKS * (STELE_VGG_MOST_DEPTH + 1),
    STELE_DEEPEST_SCALE = 1 << STELE_VGG_BLOCKS,
};

/* The input layer holds RGB less the mean. The first filter applies the gains. */
struct stele_vgg {
    stele_backend *backend;
    int layer_count;
    stele_layer layers[STELE_MOST_LAYERS];
    int tap_layers[STELE_TAPS];
};

#endif
