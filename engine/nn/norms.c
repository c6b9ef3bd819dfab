/* Normalisation: of a batch, of vectors and of filters. */
#include <stdarg.h>
#include <stdio.h>

#include "engine/nn/node.h"

typedef struct {
    stele_batch_norm norm;
    float *running_means, *running_variances;
    float *in_gains, *in_offsets; /* For the gradient. */
    bool by_batch;
    stele_activation then;
} batch_settings;

static void batch_forward(stele_node *node)
{
    const batch_settings *s = node->settings;
    const float *x = node->in[0]->value;
    stele_partials sums = stele_node_partials(node);
    if (s->by_batch) {
        /* Moments about one of the values keep their precision, whatever the mean. */
        STELE_ROWS(node->backend, copy, sums.fold, {s->norm.means, false}, x, sums.channels,
                   .out_pitch = sums.channels);
        STELE_ROWS(node->backend, moments, sums.parts, sums, x, s->norm.means);
    }
    STELE_ROWS(node->backend, norm, sums.channels, s->norm, sums, s->by_batch ? x : NULL,
               node->in[1]->value, node->in[2]->value, s->running_means, s->running_variances,
               s->by_batch && node->graph->is_training);
    STELE_ROWS(node->backend, affine, sums.positions / sums.fold, stele_node_out(node),
               sums.fold * sums.channels, x, s->norm.gains, .offsets = s->norm.offsets,
               .then = s->then);
}

static void batch_backward(stele_node *node)
{
    const batch_settings *s = node->settings;
    stele_node *x = node->in[0];
    stele_partials sums = stele_node_slope(node, s->then, x->value, s->norm.means);
    if (s->by_batch)
        STELE_ROWS(node->backend, norm_slopes, sums.channels, stele_node_target(node->in[1]),
                   stele_node_target(node->in[2]), s->norm, sums, s->in_gains, s->in_offsets);
    if (x->learns)
        STELE_ROWS(node->backend, affine, sums.positions / sums.fold, stele_node_target(x),
                   sums.fold * sums.channels, node->gradient, s->norm.gains,
                   s->by_batch ? x->value : NULL, s->in_gains, s->by_batch ? s->in_offsets : NULL,
                   STELE_LINEAR);
}

stele_node *stele_nn_batch_norm(stele_parameters *parameters, stele_node *x, stele_activation then,
                                const char *name, ...)
{
    stele_graph *graph = x->graph;
    stele_array form = {.rank = 1, .shape = {x->shape.channels}};
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(form.name, sizeof form.name, name, arguments);
    va_end(arguments);
    const stele_start zero = {0, 0}, one = {1, 0};
    stele_node like = {.kind = {batch_forward, batch_backward, .reads_inputs = true,
                                .reads_value = then, .in_place = true},
                       .shape = x->shape,
                       .in = {x}};
    like.in[1] = stele_parameter_node(graph, parameters, form, ".weight", one, false);
    like.in[2] = stele_parameter_node(graph, parameters, form, ".bias", zero, false);
    batch_settings s = {.by_batch = parameters == graph->trained, .then = then};
    s.running_means =
        stele_parameter_node(graph, parameters, form, ".running_mean", zero, true)->value;
    s.running_variances =
        stele_parameter_node(graph, parameters, form, ".running_var", one, true)->value;
    float **arrays[] = {&s.norm.means, &s.norm.inverse_deviations,
                        &s.norm.gains, &s.norm.offsets,
                        &s.in_gains,   &s.in_offsets};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i] = stele_graph_floats(graph, stele_node_fold(x) * x->shape.channels);
    return stele_node_add(graph, like, &s, sizeof s);
}

static void unit_forward(stele_node *node)
{
    const stele_rows_unit *op = node->settings;
    STELE_ROWS(node->backend, unit, stele_node_count(node) / op->channels, stele_node_out(node),
               op->channels, node->in[0]->value, NULL, op->least);
}

static void unit_backward(stele_node *node)
{
    const stele_rows_unit *op = node->settings;
    STELE_ROWS(node->backend, unit, stele_node_count(node) / op->channels,
               stele_node_target(node->in[0]), op->channels, node->in[0]->value, node->gradient,
               op->least);
}

stele_node *stele_node_unit(stele_node *x, int length, float least)
{
    stele_rows_unit op = {.channels = length, .least = least};
    stele_node like = {
        .kind = {unit_forward, unit_backward, .reads_inputs = true}, .shape = x->shape, .in = {x}};
    return stele_node_add(x->graph, like, &op, sizeof op);
}

/* The filter is a matrix, of `lines` outputs by `count`. */
typedef struct {
    int lines, count;
    float *left, *right, *products, *sigma, *overlap;
} spectral_settings;

/* One power iteration, which goes on from the last step's. */
static void spectral_forward(stele_node *node)
{
    const float least = 1e-12f;
    const spectral_settings *s = node->settings;
    stele_backend *backend = node->backend;
    const stele_node *filter = node->in[0], *estimate = node->in[1];
    STELE_ROWS(backend, combine, stele_spans(s->count), s->right, s->count, s->lines, filter->value,
               estimate->value);
    STELE_ROWS(backend, unit, 1, {s->right, false}, s->count, s->right, NULL, least);
    STELE_ROWS(backend, dot, s->lines, {s->products, false}, s->count, filter->value, s->right, 0);
    STELE_ROWS(backend, unit, 1, {s->left, false}, s->lines, s->products, NULL, least);
    STELE_ROWS(backend, dot, 1, {s->sigma, false}, s->lines, s->left, s->products, 0);
    STELE_ROWS(backend, spectral, s->lines, stele_node_out(node), s->count, filter->value, s->sigma,
               .right = s->right);
    if (filter->learns && node->graph->is_training)
        STELE_ROWS(backend, blend, stele_spans(s->lines), stele_node_out(estimate), s->lines,
                   s->left, .a_gain = 1);
}

static void spectral_backward(stele_node *node)
{
    const spectral_settings *s = node->settings;
    stele_backend *backend = node->backend;
    STELE_ROWS(backend, dot, s->lines, {s->products, false}, s->count, node->gradient, node->value,
               s->count);
    STELE_ROWS(backend, total, 1, {s->overlap, false},
               {.channels = 1, .parts = s->lines, .fold = 1, .first = s->products}, 1);
    STELE_ROWS(backend, spectral, s->lines, stele_node_target(node->in[0]), s->count,
               node->gradient, s->sigma, s->overlap, s->left, s->right);
}

stele_node *stele_node_spectral(stele_node *filter, stele_node *estimate)
{
    stele_graph *graph = filter->graph;
    /* A network that is applied twice in a step iterates once. */
    for (stele_node *node = filter; node; node = node->after)
        if (node->kind.forward == spectral_forward && node->in[0] == filter) return node;
    int lines = filter->shape.images, count = stele_node_count(filter) / lines;
    spectral_settings s = {lines,
                           count,
                           .left = stele_graph_floats(graph, lines),
                           .right = stele_graph_floats(graph, count),
                           .products = stele_graph_floats(graph, lines),
                           .sigma = stele_graph_floats(graph, 1),
                           .overlap = stele_graph_floats(graph, 1)};
    stele_node like = {.kind = {spectral_forward, spectral_backward, .reads_value = true},
                       .shape = filter->shape,
                       .in = {filter, estimate}};
    return stele_node_add(graph, like, &s, sizeof s);
}
