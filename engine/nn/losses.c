#include "engine/nn/node.h"

static void forward(stele_node *node)
{
    int count = stele_node_count(node->in[0]);
    stele_partials sums = {
        .channels = 1, .parts = stele_spans(count), .fold = 1, .first = node->graph->workspace};
    STELE_ROWS(node->backend, penalty, sums.parts, {sums.first, false}, count, node->in[0]->value,
               NULL, *(stele_penalty *)node->settings);
    STELE_ROWS(node->backend, total, 1, stele_node_out(node), sums, 1.0f / count);
}

static void backward(stele_node *node)
{
    int count = stele_node_count(node->in[0]);
    STELE_ROWS(node->backend, penalty, stele_spans(count), stele_node_target(node->in[0]), count,
               node->in[0]->value, node->gradient, *(stele_penalty *)node->settings);
}

static stele_node *mean_of(stele_node *x, stele_penalty penalty)
{
    stele_graph_reserve(x->graph, stele_spans(stele_node_count(x)) * sizeof(float));
    stele_node like = {
        .kind = {forward, backward, .reads_inputs = true}, .shape = {1, 1, 1, 1}, .in = {x}};
    return stele_node_add(x->graph, like, &penalty, sizeof penalty);
}

static stele_node *difference(stele_node *a, stele_node *b, stele_node *mask)
{
    stele_node *whole = stele_nn_add(a, -1, b);
    return mask ? stele_nn_multiply(whole, mask) : whole;
}

stele_node *stele_nn_mean(stele_node *x)
{
    return mean_of(x, STELE_PENALTY_PLAIN);
}

stele_node *stele_nn_mse(stele_node *a, stele_node *b, stele_node *mask)
{
    return mean_of(difference(a, b, mask), STELE_PENALTY_SQUARE);
}

stele_node *stele_nn_l1(stele_node *a, stele_node *b, stele_node *mask)
{
    return mean_of(difference(a, b, mask), STELE_PENALTY_ABSOLUTE);
}

stele_node *stele_nn_hinge(stele_node *scores, float sign)
{
    return stele_nn_mean(stele_nn_activate(stele_nn_scale(scores, -sign, 1), STELE_RELU));
}
