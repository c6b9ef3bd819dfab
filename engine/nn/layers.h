/* The layers. Each adds to the graph of its input and computes as its namesake in PyTorch does.
 * None returns NULL: the first failure sticks, for stele_graph_finish to report.
 * `name` is a printf format, to which ".weight", ".bias" and so on are added. */
#ifndef STELE_ENGINE_NN_LAYERS_H
#define STELE_ENGINE_NN_LAYERS_H

#include "engine/nn/graph.h"
#include "kernels/activation.h"

#define STELE_NAMED(place) __attribute__((format(printf, place, (place) + 1)))

stele_node *stele_nn_input(stele_graph *graph, stele_shape shape);

/* A parameter as a node, such as a picture that is itself trained. Drawn from -1 to 1. */
stele_node *stele_nn_parameter(stele_graph *graph, stele_parameters *parameters, stele_shape shape,
                               const char *name);

typedef enum {
    STELE_PAD_ZEROS, /* Of dilation * (kernel - 1) / 2, which keeps the size at stride 1. */
    STELE_PAD_REFLECT,
} stele_padding;

typedef struct {
    int outputs;
    int kernel, stride, dilation; /* 0 stands for 3, 1 and 1. */
    stele_padding padding;
    bool no_bias;
    bool transposed; /* Enlarges by the stride. With a kernel of that size, it has no padding. */
    bool spectral;   /* Divides the filter by its largest singular value. */
    float gain;      /* Seeded weights lie within gain / sqrt(inputs of a sum); 0 stands for 1. */
    stele_activation then;
} stele_conv;

stele_node *stele_nn_conv(stele_parameters *parameters, stele_node *x, stele_conv conv,
                          const char *name, ...) STELE_NAMED(4);

stele_node *stele_nn_batch_norm(stele_parameters *parameters, stele_node *x, stele_activation then,
                                const char *name, ...) STELE_NAMED(4);

/* Costs a pass over memory that `then` does not. */
stele_node *stele_nn_activate(stele_node *x, stele_activation activation);

/* The activation of the first half of the channels, times the sigmoid of the second. */
stele_node *stele_nn_gate(stele_node *x, stele_activation activation);

/* a + gain * b */
stele_node *stele_nn_add(stele_node *a, float gain, stele_node *b);

/* gain * x + offset */
stele_node *stele_nn_scale(stele_node *x, float gain, float offset);

/* The same with a gain and an offset for each channel, which are copied. */
stele_node *stele_nn_scale_channels(stele_node *x, const float *gains, const float *offsets);

/* b has a's channels, or one. */
stele_node *stele_nn_multiply(stele_node *a, stele_node *b);

/* Along the channels. */
stele_node *stele_nn_concat(stele_node *a, stele_node *b);
stele_node *stele_nn_slice(stele_node *x, int first, int channels);

/* Adds nearly normal noise, which follows from the trained parameters' seed and steps. In a graph
 * that trains nothing, it is x. */
stele_node *stele_nn_jitter(stele_node *x, float deviation);

/* To any size. Bilinear is without align_corners. */
stele_node *stele_nn_nearest(stele_node *x, int height, int width);
stele_node *stele_nn_bilinear(stele_node *x, int height, int width);

/* A margin of zeros or of reflection. */
stele_node *stele_nn_pad(stele_node *x, int margin, stele_padding padding);

/* Without padding; what does not fill a window is dropped. */
stele_node *stele_nn_max_pool(stele_node *x, int kernel, int stride);

/* DeepFill's contextual attention: rebuilds x, whose sides are even, from its own patches that lie
 * clear of the hole. `hole` has one channel at any size, and is 1 where pixels are missing. */
stele_node *stele_nn_attention(stele_node *x, stele_node *hole);

/* Losses are single numbers: means over every element. `mask` is NULL, or multiplies a - b. */
stele_node *stele_nn_mean(stele_node *x);
stele_node *stele_nn_mse(stele_node *a, stele_node *b, stele_node *mask);
stele_node *stele_nn_l1(stele_node *a, stele_node *b, stele_node *mask);

/* The mean of max(0, 1 - sign * scores): sign is 1 for real pictures and -1 for made ones. */
stele_node *stele_nn_hinge(stele_node *scores, float sign);

#endif
