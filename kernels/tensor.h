/* The arguments of the kernel table. Pointers are to the back end's memory unless they say not. */
#ifndef STELE_KERNELS_TENSOR_H
#define STELE_KERNELS_TENSOR_H

#include "kernels/device.h"

/* A row of channels for each position of some region: NHWC with the idle positions left out. */
typedef struct {
    void *data;
    stele_type type;
    int rows, channels;
} stele_tensor;

static inline size_t stele_type_size(stele_type type)
{
    return type == STELE_BF16 ? 2 : 4;
}

static inline size_t stele_row_size(stele_tensor tensor)
{
    return (size_t)tensor.channels * stele_type_size(tensor.type);
}

/* Where an operation's rows go, and what is fused into it on the way, in this order. */
typedef struct {
    stele_tensor out;
    const float *bias; /* NULL, or one for each channel. */
    const void *add;   /* NULL, or shaped like out. */
    bool rectify;
    const void *gate; /* NULL, or shaped like out: a ReLU's output, for its derivative. */
} stele_sink;

/* Row r of the result is scale * row_scales[r] * the sum of `width` rows of `in`. Pooling, its
 * gradient, gathering and weighting are all this. */
typedef struct {
    stele_tensor in;    /* With the sink's type and channels. */
    int rows, width;    /* Of the result, and of `sources`. */
    const int *sources; /* [rows][width], -1 for zeros. NULL takes row r itself. */
    const int *targets; /* The sink's row for each; NULL for r. */
    float scale;
    const float *row_scales; /* May be NULL. */
} stele_mix;

/* A 3 x 3 filter with zero padding. A side of 3 channels is always fp32, whatever `type` is;
 * any other has a multiple of STELE_WIDTH_STEP. */
typedef struct {
    int inputs, outputs;
    stele_type type;
} stele_filter_shape;

enum { STELE_COLOURS = 3, STELE_WIDTH_STEP = 16 };

typedef struct {
    double distance; /* The sum of squared differences. */
    int target;
} stele_nearest;

/* Finds the target nearest to a square matrix. */
typedef struct {
    const float *matrix;
    const float *targets;
    int target_count;
    float gain;
    stele_tensor difference; /* Receives gain * (matrix - nearest). */
    float *partials;         /* Scratch: STELE_MATCH_PARTS for each target. */
    stele_nearest *nearest;  /* In shared memory. */
} stele_match;

enum { STELE_MATCH_PARTS = 128 };

/* L-BFGS keeps its vectors on the device; the host sees only their dot products, and answers with
 * the gains of a linear combination. History slot k holds s in vector 2k and y in vector 2k + 1. */
enum {
    STELE_SEARCH_SLOTS = 21, /* Twenty remembered steps, and one being tried. */
    STELE_SEARCH_VECTORS = 2 * STELE_SEARCH_SLOTS,
    STELE_SEARCH_BLOCK = 1024, /* Vectors are padded with zeros to a multiple of this. */
};

typedef struct {
    int accept, keep; /* Whether the last trial becomes the current point, and the best. */
    int slot;         /* Where the next trial's s and y go. */
    int vectors;      /* How many of the history's are in use, the slot's included. */
    float gradient_gain, gains[STELE_SEARCH_VECTORS];
} stele_search_orders;

/* Places in the array of dot products. */
enum {
    STELE_DOT_CHANGE = 0,                       /* + k: the trial's y with vector k. */
    STELE_DOT_GRADIENT = STELE_SEARCH_VECTORS,  /* + k: its free gradient with vector k. */
    STELE_DOT_SLOPE = 2 * STELE_SEARCH_VECTORS, /* s with the gradient before the step. */
    STELE_DOT_STEEPNESS,                        /* The free gradient with itself. */
    STELE_DOTS,
};

typedef struct {
    int blocks; /* Each vector's length, in STELE_SEARCH_BLOCK. */
    float *point, *gradient, *trial, *trial_gradient, *best, *history;
    float *partials;             /* Scratch: [STELE_DOTS][blocks]. */
    stele_search_orders *orders; /* In shared memory. */
    double *dots;                /* In shared memory: STELE_DOTS. */
} stele_search;

#endif
