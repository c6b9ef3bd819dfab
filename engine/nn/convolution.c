/* Dense convolutions. A transposed one is an ordinary one with the parts of x and y exchanged. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "engine/nn/node.h"

typedef struct {
    stele_convolution how;
    stele_dense dense;
    int calls; /* One for each image, if those have their own filters. */
} settings;

static stele_dense_goal goal_of(const stele_convolution *how, bool forward)
{
    return forward != how->transposed ? STELE_FIND_Y : STELE_FIND_X;
}

/* `data` has the input's side as x and the node's as y. */
static void convolve(const stele_node *node, stele_dense_goal goal, stele_dense_data data)
{
    const settings *s = node->settings;
    stele_dense dense = s->dense;
    dense.goal = goal;
    data.workspace = node->graph->workspace;
    for (int call = 0; call < s->calls; call++) {
        stele_dense_data one = data;
        if (s->how.transposed) one.x = data.y, one.y = data.x;
        STELE_DO(node->backend, dense, &dense, &one);
        data.x += stele_node_count(node->in[0]) / s->calls;
        data.filter += stele_node_count(node->in[1]) / s->calls;
        data.y += stele_node_count(node) / s->calls;
    }
}

static void forward(stele_node *node)
{
    const stele_convolution *how = node->settings;
    convolve(node, goal_of(how, true),
             (stele_dense_data){node->in[0]->value, node->in[1]->value, node->value,
                                .bias = node->in[2] ? node->in[2]->value : NULL,
                                .then = how->then});
}

static void backward(stele_node *node)
{
    const stele_convolution *how = node->settings;
    stele_node *x = node->in[0], *filter = node->in[1], *bias = node->in[2];
    bool bias_learns = bias && bias->learns;
    if (how->then || bias_learns) {
        stele_partials sums = stele_node_slope(node, how->then, NULL, NULL);
        if (bias_learns)
            STELE_ROWS(node->backend, total, sums.channels, stele_node_target(bias), sums, 1);
    }
    if (filter->learns)
        convolve(node, STELE_FIND_FILTER,
                 (stele_dense_data){x->value, filter->gradient, node->gradient,
                                    .add = stele_node_target(filter).add});
    if (x->learns)
        convolve(node, goal_of(how, false),
                 (stele_dense_data){x->gradient, filter->value, node->gradient,
                                    .add = stele_node_target(x).add});
}

static void plan(stele_graph *graph, stele_dense dense, stele_dense_goal goal)
{
    size_t size = 0;
    dense.goal = goal;
    STELE_DO(graph->arena.backend, dense_plan, &size, &dense);
    stele_graph_reserve(graph, size);
}

stele_node *stele_node_convolve(stele_node *x, stele_node *filter, stele_node *bias,
                                stele_convolution how)
{
    stele_graph *graph = x->graph;
    stele_shape in = x->shape, out = in;
    int calls = how.own_filters ? in.images : 1, kernel = filter->shape.width;
    stele_dense dense = {.type = graph->type,
                         .images = in.images / calls,
                         .inputs = filter->shape.channels,
                         .outputs = filter->shape.images / calls,
                         .kernel = kernel,
                         .stride = how.stride,
                         .dilation = how.dilation,
                         .margin = how.margin};
    if (how.transposed) {
        int beyond = how.dilation * (kernel - 1) + 1 - 2 * how.margin;
        dense.height = out.height = (in.height - 1) * how.stride + beyond;
        dense.width = out.width = (in.width - 1) * how.stride + beyond;
        out.channels = dense.inputs;
    } else {
        out.height = stele_dense_side(&dense, dense.height = in.height);
        out.width = stele_dense_side(&dense, dense.width = in.width);
        out.channels = dense.outputs;
    }
    if (stele_graph_needs(graph, kernel <= STELE_MOST_KERNEL, "a smaller kernel") &&
        stele_graph_fits(graph, out)) {
        plan(graph, dense, goal_of(&how, true));
        if (x->learns) plan(graph, dense, goal_of(&how, false));
        if (filter->learns) plan(graph, dense, STELE_FIND_FILTER);
    }
    stele_node like = {.kind = {forward, backward, .reads_inputs = true, .reads_value = how.then},
                       .shape = out,
                       .in = {x, filter, bias}};
    return stele_node_add(graph, like, &(settings){how, dense, calls}, sizeof(settings));
}

stele_node *stele_nn_conv(stele_parameters *parameters, stele_node *x, stele_conv conv,
                          const char *name, ...)
{
    stele_graph *graph = x->graph;
    int kernel = conv.kernel ? conv.kernel : 3, inputs = x->shape.channels;
    stele_convolution how = {.stride = stele_max(conv.stride, 1),
                             .dilation = stele_max(conv.dilation, 1),
                             .transposed = conv.transposed,
                             .then = conv.then};
    int margin = how.dilation * (kernel - 1) / 2;
    if (conv.padding == STELE_PAD_ZEROS) how.margin = margin;
    if (conv.padding == STELE_PAD_REFLECT) x = stele_nn_pad(x, margin, STELE_PAD_REFLECT);

    stele_array form = {.rank = 4, .shape = {conv.outputs, inputs, kernel, kernel}};
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(form.name, sizeof form.name, name, arguments);
    va_end(arguments);
    float terms = (float)inputs * kernel * kernel;
    if (conv.transposed) {
        form.shape[0] = inputs, form.shape[1] = conv.outputs;
        terms /= how.stride * how.stride;
    }
    stele_start start = {0, (conv.gain ? conv.gain : 1) / sqrtf(terms)};
    stele_node *filter = stele_parameter_node(graph, parameters, form, ".weight", start, false);
    form.rank = 1;
    if (conv.spectral)
        filter =
            stele_node_spectral(filter, stele_parameter_node(graph, parameters, form, ".weight_u",
                                                             (stele_start){0, 1}, true));
    form.shape[0] = conv.outputs;
    stele_node *bias = NULL;
    if (!conv.no_bias)
        bias = stele_parameter_node(graph, parameters, form, ".bias", (stele_start){0}, false);
    return stele_node_convolve(x, filter, bias, how);
}
