/* Contextual attention (Yu and others, 2018): patches of the picture serve as filters, first to
 * score how well each fits at every position, and then to paste them there. */
#include "engine/nn/node.h"

static const float SHARPNESS = 10, LEAST_LENGTH = 1e-4f;

static void add_diagonals(const stele_node *node, stele_target out, const float *in)
{
    STELE_ROWS(node->backend, diagonal, stele_node_rows(node), out, in, node->shape.height,
               node->shape.width, *(bool *)node->settings);
}

static void cohere_forward(stele_node *node)
{
    add_diagonals(node, stele_node_out(node), node->in[0]->value);
}

/* The operation is its own transpose. */
static void cohere_backward(stele_node *node)
{
    add_diagonals(node, stele_node_target(node->in[0]), node->gradient);
}

/* Favours a patch whose neighbour fits the neighbouring position. */
static stele_node *cohere(stele_node *scores, bool down)
{
    stele_node like = {
        .kind = {cohere_forward, cohere_backward}, .shape = scores->shape, .in = {scores}};
    return stele_node_add(scores->graph, like, &down, sizeof down);
}

static void choose_forward(stele_node *node)
{
    STELE_ROWS(node->backend, softmax, stele_node_rows(node), stele_node_out(node),
               node->shape.channels, node->in[0]->value, node->in[1]->value, NULL, SHARPNESS);
}

static void choose_backward(stele_node *node)
{
    STELE_ROWS(node->backend, softmax, stele_node_rows(node), stele_node_target(node->in[0]),
               node->shape.channels, node->value, node->in[1]->value, node->gradient, SHARPNESS);
}

static stele_node *choose(stele_node *scores, stele_node *usable)
{
    stele_node like = {.kind = {choose_forward, choose_backward, .reads_value = true},
                       .shape = scores->shape,
                       .in = {scores, stele_node_keep(usable)}};
    return stele_node_add(scores->graph, like, NULL, 0);
}

stele_node *stele_nn_attention(stele_node *x, stele_node *hole)
{
    stele_shape shape = x->shape;
    stele_graph_needs(x->graph, shape.height % 2 == 0 && shape.width % 2 == 0,
                      "even sides for its attention");
    stele_graph_needs(
        x->graph, hole->shape.channels == 1 && hole->shape.images == shape.images && !hole->learns,
        "a fixed hole for each picture");
    int height = shape.height / 2, width = shape.width / 2;
    stele_node *small_hole = stele_nn_nearest(hole, height, width);
    stele_node *touched = stele_nn_max_pool(stele_nn_pad(small_hole, 1, STELE_PAD_ZEROS), 3, 1);
    stele_node *usable = stele_nn_scale(touched, -1, 1);

    stele_node *small = stele_nn_nearest(x, height, width);
    stele_node *keys =
        stele_node_unit(stele_node_patches(small, 3, 1, 1), 9 * shape.channels, LEAST_LENGTH);
    stele_convolution how = {.stride = 1, .dilation = 1, .margin = 1, .own_filters = true};
    stele_node *scores = stele_node_convolve(small, keys, NULL, how);
    stele_node *choices = choose(cohere(cohere(scores, false), true), usable);

    how.stride = 2, how.transposed = true;
    stele_node *pasted = stele_node_convolve(choices, stele_node_patches(x, 4, 2, 1), NULL, how);
    return stele_nn_scale(pasted, 0.25f, 0); /* Four patches overlap at each position. */
}
