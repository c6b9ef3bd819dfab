/* What the CPU back end's files share. Work is cut by size and never by the number of threads, so
 * the result does not depend on that number. */
#ifndef STELE_KERNELS_CPU_CPU_H
#define STELE_KERNELS_CPU_CPU_H

#include <omp.h>

#include "kernels/backend.h"
#include "kernels/cpu/onednn.h"
#include "kernels/element.h"
#include "kernels/integers.h"
#include "kernels/vectorised.h"

enum { STELE_CPU_MOST_CHANNELS = 2048 };

typedef struct {
    stele_backend base;
    int threads;
    bool has_avx512;
    stele_onednn *onednn;
    char *scratch;
    size_t scratch_size;
} stele_cpu;

struct stele_filter {
    stele_filter_shape shape;
    float *colour_weights;    /* With a side of 3 channels: [9][3][the other side]. */
    stele_products *winograd; /* Otherwise. */
};

struct stele_plan {
    const stele_filter *filter;
    int tiles;
    int *sources, *targets;
};

/* Zeros to read in place of row -1. */
extern const float stele_cpu_zeros[STELE_CPU_MOST_CHANNELS];

/* Valid until the next call; it only grows during a problem's first step. NULL after a fault. */
char *stele_cpu_scratch(stele_cpu *cpu, size_t bytes);

STELE_ELEMENT void *stele_cpu_row(stele_tensor tensor, int row)
{
    return (char *)tensor.data + (size_t)row * stele_row_size(tensor);
}

STELE_ELEMENT const void *stele_cpu_row_or_zeros(stele_tensor tensor, int row)
{
    return row < 0 ? stele_cpu_zeros : stele_cpu_row(tensor, row);
}

/* Loops over these two vectorise where `type` is a constant. */
STELE_ELEMENT float stele_cpu_load(const void *values, size_t i, stele_type type)
{
    return type == STELE_BF16 ? stele_from_bf16(((const uint16_t *)values)[i])
                              : ((const float *)values)[i];
}

STELE_ELEMENT void stele_cpu_store(void *values, size_t i, stele_type type, float value)
{
    if (type == STELE_BF16)
        ((uint16_t *)values)[i] = stele_to_bf16(value);
    else
        ((float *)values)[i] = value;
}

/* Calls an inline function with its last argument, the type, made constant. */
#define STELE_BY_TYPE(type, function, ...)                                                         \
    ((type) == STELE_BF16 ? function(__VA_ARGS__, STELE_BF16) : function(__VA_ARGS__, STELE_F32))

/* Applies the sink's fused steps to `values`, which it spoils, and stores them as `row`. */
STELE_ELEMENT void stele_cpu_finish(const stele_sink *sink, int row, float *restrict values,
                                    stele_type type)
{
    size_t channels = (size_t)sink->out.channels, start = (size_t)row * channels;
    const float *bias = sink->bias;
    const void *add = sink->add, *gate = sink->gate;
    void *out = sink->out.data;
    if (bias)
        for (size_t c = 0; c < channels; c++)
            values[c] += bias[c];
    if (add)
        for (size_t c = 0; c < channels; c++)
            values[c] += stele_cpu_load(add, start + c, type);
    if (sink->rectify)
        for (size_t c = 0; c < channels; c++)
            values[c] = stele_gated(values[c], values[c]);
    if (gate)
        for (size_t c = 0; c < channels; c++)
            values[c] = stele_gated(values[c], stele_cpu_load(gate, start + c, type));
    for (size_t c = 0; c < channels; c++)
        stele_cpu_store(out, start + c, type, values[c]);
}

/* winograd.c: convolutions between wide layers. */
enum { STELE_WINOGRAD_EDGE = 2 };
void stele_cpu_winograd_prepare(stele_cpu *, stele_filter *, const float *weights);
void stele_cpu_winograd(stele_cpu *, const stele_plan *, stele_tensor in, const stele_sink *);

/* colour.c: convolutions from and to the three colours. */
void stele_cpu_colour(stele_cpu *, const stele_plan *, stele_tensor in, const stele_sink *);

/* The table's entries of the same names. */
void stele_cpu_filter_open(stele_backend *, stele_filter **, stele_filter_shape, const float *);
void stele_cpu_filter_close(stele_backend *, stele_filter *);
void stele_cpu_plan_open(stele_backend *, stele_plan **, stele_filter *, stele_layout,
                         const stele_region *);
void stele_cpu_plan_close(stele_backend *, stele_plan *);
void stele_cpu_convolve(stele_backend *, const stele_plan *, stele_tensor, const stele_sink *);
void stele_cpu_mix(stele_backend *, const stele_mix *, const stele_sink *);
void stele_cpu_gram(stele_backend *, float *, stele_tensor, stele_tensor, float, bool);
void stele_cpu_multiply(stele_backend *, stele_tensor, stele_tensor, stele_tensor);
void stele_cpu_match(stele_backend *, const stele_match *);
void stele_cpu_search_step(stele_backend *, const stele_search *);
void stele_cpu_search_measure(stele_backend *, const stele_search *);
void stele_cpu_dense_plan(stele_backend *, size_t *, const stele_dense *);
void stele_cpu_dense(stele_backend *, const stele_dense *, const stele_dense_data *);
void stele_cpu_rowwise(stele_backend *, stele_row_operation, int, const void *);

#endif
