/* The inside of graphs and nodes, for the files that define layers. */
#ifndef STELE_ENGINE_NN_NODE_H
#define STELE_ENGINE_NN_NODE_H

#include "engine/nn/layers.h"
#include "engine/nn/parameter.h"
#include "kernels/integers.h"

enum { STELE_NODE_INPUTS = 3 };

/* `backward` may spoil the node's gradient, and gives each input its share through
 * stele_node_target. Its flags say which values it reads, so that the rest can be overwritten. */
typedef struct {
    void (*forward)(stele_node *), (*backward)(stele_node *);
    bool reads_inputs, reads_value;
    bool in_place; /* The first input's gradient may be written over the node's. */
} stele_node_kind;

struct stele_node {
    stele_node_kind kind;
    stele_shape shape;
    stele_node *in[STELE_NODE_INPUTS]; /* Any may be NULL. */
    stele_graph *graph;
    stele_backend *backend;
    stele_node *before, *after;
    float *value, *gradient;
    stele_parameter *parameter; /* If it is one. */
    bool learns;       /* It depends on what is trained; and once finished, the loss on it. */
    bool has_gradient; /* Yet, in this step. */
    bool used, kept;
    int index, last_read;
    void *settings;
};

struct stele_graph {
    stele_arena arena;
    stele_type type;
    stele_parameters *trained;
    stele_error failure;
    stele_node *first, *last, *loss;
    stele_node spare; /* Stands for any node after a failure. */
    size_t workspace_size;
    void *workspace; /* Any one node's, while it runs. */
    stele_step_orders *orders;
    bool is_training; /* Whether this pass may change the trained parameters. */
    stele_recording *running, *training;
};

/* Appends a node with the kind, shape and inputs of `like`, and a copy of the settings. */
stele_node *stele_node_add(stele_graph *graph, stele_node like, const void *settings, size_t size);

/* Makes a false condition the graph's failure. false after any failure. */
bool stele_graph_needs(stele_graph *graph, bool condition, const char *what);

/* Whether so many values can be a node; as stele_graph_needs. */
bool stele_graph_fits(stele_graph *graph, stele_shape shape);

/* The node of the parameter `name` + `suffix`. A statistic is never learned. */
stele_node *stele_parameter_node(stele_graph *graph, stele_parameters *parameters, stele_array form,
                                 const char *suffix, stele_start start, bool is_statistic);

/* Gives every node's value and gradient a place. */
void stele_graph_place(stele_graph *graph);

/* Where a gradient goes. Only for a node that learns. */
static inline stele_target stele_node_target(stele_node *node)
{
    stele_target target = {node->gradient, node->has_gradient};
    node->has_gradient = true;
    return target;
}

static inline stele_target stele_node_out(const stele_node *node)
{
    return (stele_target){node->value, false};
}

static inline int stele_node_rows(const stele_node *node)
{
    return node->shape.images * node->shape.height * node->shape.width;
}

static inline int stele_node_count(const stele_node *node)
{
    return stele_node_rows(node) * node->shape.channels;
}

static inline int stele_spans(int count)
{
    return stele_ceil_div(count, STELE_SPAN);
}

static inline float *stele_graph_floats(stele_graph *graph, size_t count)
{
    return stele_arena_memory(&graph->arena, count * sizeof(float));
}

static inline void stele_graph_reserve(stele_graph *graph, size_t workspace_size)
{
    if (workspace_size > graph->workspace_size) graph->workspace_size = workspace_size;
}

/* How many positions to take as one row, so that narrow layers fill whole vectors. */
int stele_node_fold(const stele_node *node);

/* Sums over a node's positions, in the workspace, which is always large enough for them. */
stele_partials stele_node_partials(const stele_node *node);

/* Takes the node's gradient back through its activation, and sums it for each channel. */
stele_partials stele_node_slope(stele_node *node, stele_activation activation, const float *in,
                                const float *means);

/* The following serve attention as well as their own layers. */

/* x with filters that are a node: [outputs][kernel][kernel][inputs], or if `transposed` with inputs
 * and outputs swapped. With `own_filters`, each image has its own share of the first axis. */
typedef struct {
    int stride, dilation, margin;
    bool transposed, own_filters;
    stele_activation then;
} stele_convolution;

stele_node *stele_node_convolve(stele_node *x, stele_node *filter, stele_node *bias,
                                stele_convolution how);

/* A filter over its largest singular value. `estimate` is that of the left singular vector. */
stele_node *stele_node_spectral(stele_node *filter, stele_node *estimate);

/* Each stretch of `length` values over its length as a vector, or over `least` if that is more. */
stele_node *stele_node_unit(stele_node *x, int length, float least);

/* Every kernel x kernel window, with a margin of zeros, as an image of its own. */
stele_node *stele_node_patches(stele_node *x, int kernel, int stride, int margin);

#endif
