/* Layers that work on each position by itself. */
#include <string.h>

#include "engine/nn/node.h"

static bool same_positions(const stele_node *a, const stele_node *b)
{
    return a->shape.images == b->shape.images && a->shape.height == b->shape.height &&
           a->shape.width == b->shape.width;
}

static stele_shape with_channels(const stele_node *node, int channels)
{
    stele_shape shape = node->shape;
    shape.channels = channels;
    return shape;
}

static void pass_back(const stele_node *node, stele_node *to, float gain)
{
    if (!to || !to->learns) return;
    int count = stele_node_count(node);
    stele_target target = stele_node_target(to);
    if (target.values != node->gradient || gain != 1)
        STELE_ROWS(node->backend, blend, stele_spans(count), target, count, node->gradient,
                   .a_gain = gain);
}

stele_partials stele_node_slope(stele_node *node, stele_activation activation, const float *in,
                                const float *means)
{
    stele_partials sums = stele_node_partials(node);
    STELE_ROWS(node->backend, slope, sums.parts, sums, node->gradient, node->value, in, means,
               activation);
    return sums;
}

static void blend_forward(stele_node *node)
{
    const stele_rows_blend *op = node->settings;
    int count = stele_node_count(node);
    STELE_ROWS(node->backend, blend, stele_spans(count), stele_node_out(node), count,
               node->in[0]->value, node->in[1] ? node->in[1]->value : NULL, op->a_gain, op->b_gain,
               op->offset, op->then);
}

static void blend_backward(stele_node *node)
{
    const stele_rows_blend *op = node->settings;
    if (op->then) stele_node_slope(node, op->then, NULL, NULL);
    pass_back(node, node->in[1], op->b_gain);
    pass_back(node, node->in[0], op->a_gain);
}

static stele_node *blend(stele_node *a, stele_node *b, stele_rows_blend op)
{
    stele_node like = {
        .kind = {blend_forward, blend_backward, .reads_value = op.then, .in_place = true},
        .shape = a->shape,
        .in = {a, b}};
    return stele_node_add(a->graph, like, &op, sizeof op);
}

stele_node *stele_nn_activate(stele_node *x, stele_activation activation)
{
    return blend(x, NULL, (stele_rows_blend){.a_gain = 1, .then = activation});
}

stele_node *stele_nn_add(stele_node *a, float gain, stele_node *b)
{
    stele_graph_needs(a->graph, !memcmp(&a->shape, &b->shape, sizeof a->shape),
                      "terms of one shape");
    return blend(a, b, (stele_rows_blend){.a_gain = 1, .b_gain = gain});
}

stele_node *stele_nn_scale(stele_node *x, float gain, float offset)
{
    return blend(x, NULL, (stele_rows_blend){.a_gain = gain, .offset = offset});
}

static void affine_forward(stele_node *node)
{
    const stele_rows_affine *op = node->settings;
    STELE_ROWS(node->backend, affine, stele_node_rows(node), stele_node_out(node), op->channels,
               node->in[0]->value, op->a_gains, .offsets = op->offsets);
}

static void affine_backward(stele_node *node)
{
    const stele_rows_affine *op = node->settings;
    STELE_ROWS(node->backend, affine, stele_node_rows(node), stele_node_target(node->in[0]),
               op->channels, node->gradient, .a_gains = op->a_gains);
}

stele_node *stele_nn_scale_channels(stele_node *x, const float *gains, const float *offsets)
{
    size_t size = x->shape.channels * sizeof(float);
    stele_rows_affine op = {.channels = x->shape.channels,
                            .a_gains = stele_arena_upload(&x->graph->arena, gains, size),
                            .offsets = stele_arena_upload(&x->graph->arena, offsets, size)};
    stele_node like = {.kind = {affine_forward, affine_backward}, .shape = x->shape, .in = {x}};
    return stele_node_add(x->graph, like, &op, sizeof op);
}

static void multiply_forward(stele_node *node)
{
    const stele_node *a = node->in[0], *b = node->in[1];
    STELE_ROWS(node->backend, multiply, stele_node_rows(node), stele_node_out(node),
               a->shape.channels, a->value, b->value, b->shape.channels == 1);
}

static void multiply_backward(stele_node *node)
{
    stele_node *a = node->in[0], *b = node->in[1];
    int rows = stele_node_rows(node), channels = node->shape.channels;
    bool spread = b->shape.channels == 1;
    if (a->learns)
        STELE_ROWS(node->backend, multiply, rows, stele_node_target(a), channels, node->gradient,
                   b->value, spread);
    if (b->learns && spread)
        STELE_ROWS(node->backend, dot, rows, stele_node_target(b), channels, node->gradient,
                   a->value, channels);
    else if (b->learns)
        STELE_ROWS(node->backend, multiply, rows, stele_node_target(b), channels, node->gradient,
                   a->value, false);
}

stele_node *stele_nn_multiply(stele_node *a, stele_node *b)
{
    bool channels_fit = b->shape.channels == 1 || b->shape.channels == a->shape.channels;
    stele_graph_needs(a->graph, same_positions(a, b) && channels_fit, "factors of one shape");
    stele_node like = {.kind = {multiply_forward, multiply_backward, .reads_inputs = true},
                       .shape = a->shape,
                       .in = {a, b}};
    return stele_node_add(a->graph, like, NULL, 0);
}

static void gate_forward(stele_node *node)
{
    STELE_ROWS(node->backend, gate, stele_node_rows(node), stele_node_out(node),
               node->shape.channels, node->in[0]->value, node->value, NULL,
               *(stele_activation *)node->settings);
}

static void gate_backward(stele_node *node)
{
    STELE_ROWS(node->backend, gate, stele_node_rows(node), stele_node_target(node->in[0]),
               node->shape.channels, node->in[0]->value, node->graph->workspace, node->gradient,
               *(stele_activation *)node->settings);
}

stele_node *stele_nn_gate(stele_node *x, stele_activation activation)
{
    stele_graph_needs(x->graph, x->shape.channels % 2 == 0, "an even width for its gates");
    if (x->learns) stele_graph_reserve(x->graph, stele_node_count(x) / 2 * sizeof(float));
    stele_node like = {.kind = {gate_forward, gate_backward, .reads_inputs = true},
                       .shape = with_channels(x, x->shape.channels / 2),
                       .in = {x}};
    return stele_node_add(x->graph, like, &activation, sizeof activation);
}

static void concat_forward(stele_node *node)
{
    for (int i = 0, place = 0; i < 2; place += node->in[i++]->shape.channels) {
        int channels = node->in[i]->shape.channels;
        STELE_ROWS(node->backend, copy, stele_node_rows(node), stele_node_out(node),
                   node->in[i]->value, channels, channels, 0, node->shape.channels, place, true);
    }
}

static void concat_backward(stele_node *node)
{
    for (int i = 0, first = 0; i < 2; first += node->in[i++]->shape.channels) {
        int channels = node->in[i]->shape.channels;
        if (node->in[i]->learns)
            STELE_ROWS(node->backend, copy, stele_node_rows(node), stele_node_target(node->in[i]),
                       node->gradient, channels, node->shape.channels, first, channels, 0, true);
    }
}

stele_node *stele_nn_concat(stele_node *a, stele_node *b)
{
    stele_graph_needs(a->graph, same_positions(a, b), "pictures of one size");
    stele_node like = {.kind = {concat_forward, concat_backward},
                       .shape = with_channels(a, a->shape.channels + b->shape.channels),
                       .in = {a, b}};
    return stele_node_add(a->graph, like, NULL, 0);
}

static void slice_forward(stele_node *node)
{
    int channels = node->shape.channels, first = *(int *)node->settings;
    STELE_ROWS(node->backend, copy, stele_node_rows(node), stele_node_out(node), node->in[0]->value,
               channels, node->in[0]->shape.channels, first, channels, 0, true);
}

static void slice_backward(stele_node *node)
{
    int channels = node->shape.channels, first = *(int *)node->settings;
    STELE_ROWS(node->backend, copy, stele_node_rows(node), stele_node_target(node->in[0]),
               node->gradient, channels, channels, 0, node->in[0]->shape.channels, first, false);
}

stele_node *stele_nn_slice(stele_node *x, int first, int channels)
{
    if (!first && channels == x->shape.channels) return x;
    stele_graph_needs(x->graph, first >= 0 && first + channels <= x->shape.channels,
                      "more channels");
    stele_node like = {
        .kind = {slice_forward, slice_backward}, .shape = with_channels(x, channels), .in = {x}};
    return stele_node_add(x->graph, like, &first, sizeof first);
}

static void jitter_forward(stele_node *node)
{
    int count = stele_node_count(node);
    STELE_ROWS(node->backend, jitter, stele_spans(count), node->value, count, node->in[0]->value,
               *(float *)node->settings, (uint32_t)node->index, node->graph->orders);
}

static void jitter_backward(stele_node *node)
{
    pass_back(node, node->in[0], 1);
}

stele_node *stele_nn_jitter(stele_node *x, float deviation)
{
    if (!x->graph->trained) return x;
    stele_node like = {.kind = {jitter_forward, jitter_backward}, .shape = x->shape, .in = {x}};
    return stele_node_add(x->graph, like, &deviation, sizeof deviation);
}
