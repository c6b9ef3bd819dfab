/* VGG's first four blocks with average pooling, on one back end. */
#ifndef STELE_ENGINE_VGG_VGG_H
#define STELE_ENGINE_VGG_VGG_H

#include <stdint.h>

#include "engine/error.h"
#include "kernels/device.h"

enum {
    STELE_VGG_BLOCKS = 4,
    STELE_VGG_MOST_DEPTH = 4,  /* Convolutions in a block. */
    STELE_VGG_WIDTH_STEP = 16, /* Each convolution's outputs are a multiple of this. */
    STELE_TAPS = 5,            /* relu1_1, then pool1 to pool4. */
};

extern const char *const stele_tap_names[STELE_TAPS];

/* VGG takes RGB from 0 to 1, less the mean, times the gains. */
extern const float stele_vgg_mean[3], stele_vgg_gains[3];

/* A block is `depth` 3 x 3 convolutions with ReLU, each `width` wide, and then 2 x 2 pooling. */
typedef struct {
    int width, depth;
} stele_vgg_block;

/* One of the five, given the first's width and the last's depth: 3 in VGG16, 4 in VGG19. */
stele_vgg_block stele_vgg_block_of(int block, int width, int depth);

typedef struct {
    int inputs, outputs;
    const float *weight; /* [outputs][inputs][3][3] */
    const float *bias;
} stele_conv_weights;

typedef struct {
    int depth[STELE_VGG_BLOCKS];
    stele_conv_weights conv[STELE_VGG_BLOCKS][STELE_VGG_MOST_DEPTH];
} stele_vgg_weights;

/* Untrained weights, for checking arithmetic and speed. width and depth are as above.
 * One allocation, for free(); NULL when memory ran out. */
stele_vgg_weights *stele_vgg_seeded(int width, int depth, uint64_t seed);

typedef struct stele_vgg stele_vgg;

/* On success the caller owns *out; on failure *out is NULL. Borrows backend and weights, which
 * must outlive it: each layer is prepared when first used. Use from one thread at a time. */
stele_status stele_vgg_open(stele_vgg **out, stele_backend *backend,
                            const stele_vgg_weights *weights, stele_type type, stele_error *err);

/* Accepts NULL. */
void stele_vgg_close(stele_vgg *vgg);

#endif
