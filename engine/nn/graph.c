#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/nn/node.h"
#include "engine/random.h"

enum { MOST_VALUES = 1 << 30, MOST_PARTS = 8192, VECTOR = 16, WIDE_ROW = 128 };

stele_status stele_graph_open(stele_graph **out, stele_backend *backend, stele_type type,
                              stele_parameters *trained, stele_error *err)
{
    assert(type == STELE_F32 || type == backend->device.fastest);
    stele_graph *graph = *out = malloc(sizeof *graph);
    if (!graph) return stele_fail_memory(err);
    *graph = (stele_graph){.arena = {.backend = backend}, .type = type, .trained = trained};
    graph->spare = (stele_node){.shape = {1, 1, 1, 1}, .graph = graph, .backend = backend};
    return STELE_OK;
}

void stele_graph_close(stele_graph *graph)
{
    if (!graph) return;
    stele_backend *backend = graph->arena.backend;
    backend->ops->recording_close(backend, graph->running);
    backend->ops->recording_close(backend, graph->training);
    stele_arena_release(&graph->arena);
    for (stele_node *node = graph->first, *after; node; node = after) {
        after = node->after;
        free(node);
    }
    free(graph);
}

/* Takes over the back end's fault, so that a graph which is never finished leaves none behind. */
static bool is_sound(stele_graph *graph)
{
    stele_error fault;
    if (stele_backend_check(graph->arena.backend, &fault) && !graph->failure.status)
        graph->failure = fault;
    return !graph->failure.status;
}

bool stele_graph_needs(stele_graph *graph, bool condition, const char *what)
{
    if (is_sound(graph) && !condition)
        stele_fail(&graph->failure, STELE_ERR_INPUT, NULL, "the network needs %s", what);
    return !graph->failure.status;
}

bool stele_graph_fits(stele_graph *graph, stele_shape shape)
{
    int least =
        stele_min(stele_min(shape.images, shape.channels), stele_min(shape.height, shape.width));
    if (!stele_graph_needs(graph, least > 0, "a larger picture")) return false;
    if ((double)shape.images * shape.height * shape.width * shape.channels <= MOST_VALUES)
        return true;
    stele_fail(&graph->failure, STELE_ERR_LIMIT, NULL,
               "a layer of %d x %d x %d x %d values is too large", shape.images, shape.height,
               shape.width, shape.channels);
    return false;
}

static int parts_of(const stele_node *node)
{
    return stele_min(stele_ceil_div(stele_node_rows(node), node->backend->part_positions),
                     MOST_PARTS);
}

int stele_node_fold(const stele_node *node)
{
    int fold = 1, rows = stele_node_rows(node), channels = node->shape.channels;
    while (fold < VECTOR && rows % (2 * fold) == 0 &&
           (fold * channels < WIDE_ROW || fold * channels % VECTOR))
        fold *= 2;
    return fold;
}

stele_node *stele_node_add(stele_graph *graph, stele_node like, const void *settings, size_t size)
{
    if (!stele_graph_fits(graph, like.shape)) return &graph->spare;
    stele_node *node = malloc(sizeof *node + size);
    if (!node) {
        stele_fail_memory(&graph->failure);
        return &graph->spare;
    }
    *node = like;
    node->graph = graph;
    node->backend = graph->arena.backend;
    node->settings = size ? memcpy(node + 1, settings, size) : NULL;
    for (int i = 0; i < STELE_NODE_INPUTS; i++) {
        if (!node->in[i]) continue;
        assert(node->in[i]->graph == graph);
        node->in[i]->used = true;
        node->learns |= node->in[i]->learns;
    }
    node->before = graph->last;
    node->index = graph->last ? graph->last->index + 1 : 0;
    *(graph->last ? &graph->last->after : &graph->first) = node;
    stele_graph_reserve(graph, 2 * sizeof(float) * parts_of(node) * stele_node_fold(node) *
                                   node->shape.channels);
    return graph->last = node;
}

stele_partials stele_node_partials(const stele_node *node)
{
    stele_partials sums = {stele_node_rows(node), node->shape.channels, parts_of(node),
                           stele_node_fold(node), .first = node->graph->workspace};
    sums.second = sums.first + sums.parts * sums.fold * sums.channels;
    return sums;
}

stele_node *stele_nn_input(stele_graph *graph, stele_shape shape)
{
    stele_node *node = stele_node_add(graph, (stele_node){.shape = shape}, NULL, 0);
    node->value = stele_arena_zeros(&graph->arena, stele_node_count(node) * sizeof(float));
    return stele_node_keep(is_sound(graph) ? node : &graph->spare);
}

/* A parameter comes before all its users, so by now they have finished with it. */
static void take_step(stele_node *node)
{
    float **parts = node->parameter->parts;
    int count = stele_node_count(node);
    STELE_ROWS(node->backend, adam, stele_spans(count), count, node->value, parts[STELE_PART_MEAN],
               parts[STELE_PART_SQUARE], node->gradient, node->graph->orders);
}

stele_node *stele_parameter_node(stele_graph *graph, stele_parameters *parameters, stele_array form,
                                 const char *suffix, stele_start start, bool is_statistic)
{
    size_t length = strlen(form.name);
    snprintf(form.name + length, sizeof form.name - length, "%s", suffix);
    const int *sides = form.shape;
    stele_node like = {.kind = {.backward = take_step},
                       .shape = form.rank == 4
                                    ? (stele_shape){sides[0], sides[2], sides[3], sides[1]}
                                    : (stele_shape){1, 1, 1, sides[0]},
                       .learns = parameters == graph->trained && !is_statistic,
                       .kept = true};
    if (!stele_graph_fits(graph, like.shape) ||
        stele_parameter_get(&like.parameter, parameters, &form, start, like.learns,
                            &graph->failure))
        return &graph->spare;
    for (stele_node *node = graph->first; node; node = node->after)
        if (node->parameter == like.parameter) return node;
    like.value = like.parameter->parts[STELE_PART_VALUES];
    like.gradient = like.parameter->parts[STELE_PART_GRADIENT];
    return stele_node_add(graph, like, NULL, 0);
}

stele_node *stele_nn_parameter(stele_graph *graph, stele_parameters *parameters, stele_shape shape,
                               const char *name)
{
    stele_array form = {.rank = 4,
                        .shape = {shape.images, shape.channels, shape.height, shape.width}};
    return stele_parameter_node(graph, parameters, form, name, (stele_start){0, 1}, false);
}

/* Only what lies between the trained parameters and the loss needs a gradient. */
static void prune(stele_graph *graph)
{
    for (stele_node *node = graph->last; node; node = node->before) {
        node->learns &= node->has_gradient || node == graph->loss;
        for (int i = 0; node->learns && i < STELE_NODE_INPUTS; i++)
            if (node->in[i]) node->in[i]->has_gradient = true;
    }
}

stele_status stele_graph_finish(stele_graph *graph, stele_node *loss, stele_error *err)
{
    if (stele_graph_needs(graph, !loss || stele_node_count(loss) == 1, "a single loss")) {
        graph->loss = loss ? stele_node_keep(loss) : NULL;
        prune(graph);
        stele_graph_place(graph);
        graph->workspace = stele_arena_memory(&graph->arena, graph->workspace_size);
        graph->orders = stele_arena_memory(&graph->arena, sizeof *graph->orders);
    }
    if (is_sound(graph)) return STELE_OK;
    *err = graph->failure;
    return err->status;
}

static void compute(void *context)
{
    stele_graph *graph = context;
    for (stele_node *node = graph->first; node; node = node->after) {
        if (node->kind.forward) node->kind.forward(node);
        node->has_gradient = false;
    }
    stele_node *loss = graph->loss;
    if (!graph->is_training || !loss->learns) return;
    STELE_ROWS(loss->backend, blend, 1, stele_node_target(loss), 1, loss->value, .offset = 1);
    for (stele_node *node = loss; node; node = node->before)
        if (node->learns && node->has_gradient) node->kind.backward(node);
}

static stele_status pass(stele_graph *graph, bool is_training, stele_step_orders orders,
                         stele_error *err)
{
    stele_backend *backend = graph->arena.backend;
    if (graph->trained) {
        stele_random random = {graph->trained->seed};
        random.state = stele_random_bits(&random) + (uint64_t)graph->trained->steps;
        orders.noise = (uint32_t)stele_random_bits(&random);
        STELE_DO(backend, upload, graph->orders, &orders, sizeof orders);
    }
    graph->is_training = is_training;
    STELE_DO(backend, repeat, is_training ? &graph->training : &graph->running, compute, graph);
    return stele_backend_check(backend, err);
}

stele_status stele_graph_run(stele_graph *graph, stele_error *err)
{
    return pass(graph, false, (stele_step_orders){0}, err);
}

stele_status stele_graph_train(stele_graph *graph, stele_adam adam, float *loss, stele_error *err)
{
    assert(graph->trained && graph->loss);
    double step = graph->trained->steps + 1;
    stele_step_orders orders = {.beta1 = adam.beta1,
                                .beta2 = adam.beta2,
                                .rate = (float)(adam.rate / (1 - pow(adam.beta1, step))),
                                .root_correction = (float)(1 / sqrt(1 - pow(adam.beta2, step)))};
    stele_status status = pass(graph, true, orders, err);
    if (!status) status = stele_node_read(loss, graph->loss, err);
    if (status) return status;
    graph->trained->steps++;
    if (isfinite(*loss)) return STELE_OK;
    return stele_fail(err, STELE_ERR_MODEL, NULL,
                      "training diverged at step %d: the loss is no longer a finite number",
                      graph->trained->steps);
}

stele_shape stele_node_shape(const stele_node *node)
{
    return node->shape;
}

void stele_node_write(stele_node *input, const float *values)
{
    assert(!input->kind.forward);
    STELE_DO(input->backend, upload, input->value, values, stele_node_count(input) * sizeof(float));
}

stele_status stele_node_read(float *values, const stele_node *node, stele_error *err)
{
    assert(node->kept || !node->used);
    STELE_DO(node->backend, download, values, node->value, stele_node_count(node) * sizeof(float));
    return stele_backend_check(node->backend, err);
}

stele_node *stele_node_keep(stele_node *node)
{
    node->kept = true;
    return node;
}
