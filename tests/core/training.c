#include "tests/core/training.h"

#include <stdlib.h>
#include <string.h>

#include "engine/nn/selfcheck.h"
#include "engine/random.h"

float *seeded_values(size_t count, uint64_t seed)
{
    stele_random random = {seed};
    float *values = must_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = 2 * stele_random_uniform(&random) - 1;
    return values;
}

size_t node_count(const stele_node *node)
{
    stele_shape shape = stele_node_shape(node);
    return (size_t)shape.images * shape.height * shape.width * shape.channels;
}

float *node_values(const stele_node *node)
{
    float *values = must_allocate(node_count(node), sizeof *values);
    MUST(stele_node_read(values, node, &err));
    return values;
}

void node_seed(stele_node *input, uint64_t seed)
{
    float *values = seeded_values(node_count(input), seed);
    stele_node_write(input, values);
    free(values);
}

static stele_status read_list(void *list, const stele_array *array, stele_error *)
{
    const stele_array *found = list;
    while (found->values && strcmp(found->name, array->name) != 0)
        found++;
    if (!found->values) return STELE_ERR_ABSENT;
    memcpy(array->values, found->values, stele_array_count(array) * sizeof(float));
    return STELE_OK;
}

lesson lesson_open(stele_backend *backend, stele_type type, uint64_t seed, stele_array *list)
{
    lesson l;
    stele_array_source source = {read_list, list};
    MUST(stele_parameters_open(&l.parameters, backend, seed, list ? &source : NULL, &err));
    MUST(stele_graph_open(&l.graph, backend, type, l.parameters, &err));
    return l;
}

float lesson_step(lesson l, float rate)
{
    float loss;
    MUST(stele_graph_train(l.graph, STELE_ADAM(rate), &loss, &err));
    return loss;
}

stele_array *lesson_list(lesson l, stele_listing listing)
{
    stele_array *list;
    MUST(stele_parameters_list(&list, l.parameters, listing, &err));
    return list;
}

void lesson_close(lesson l)
{
    stele_graph_close(l.graph);
    stele_parameters_close(l.parameters);
}

size_t lists_differ(const stele_array *a, const stele_array *b)
{
    size_t differing = 0;
    for (; a->values && b->values; a++, b++)
        for (size_t i = 0; i < stele_array_count(a); i++)
            differing += a->values[i] != b->values[i];
    return differing + (a->values || b->values);
}

verdict check_adam(stele_backend *backend, int seed)
{
    enum { COUNT = 1500, STEPS = 5 };
    lesson l = lesson_open(backend, STELE_F32, (uint64_t)seed, NULL);
    stele_node *x = stele_nn_parameter(l.graph, l.parameters, (stele_shape){1, 1, 1, COUNT}, "x");
    MUST(stele_graph_finish(l.graph, stele_nn_mean(stele_nn_multiply(x, x)), &err));
    float *start = node_values(x);
    for (int step = 0; step < STEPS; step++)
        lesson_step(l, 0.1f);
    float *end = node_values(x);
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        double value = start[i], mean = 0, square = 0;
        for (int step = 1; step <= STEPS; step++) {
            double gradient = 2 * value / COUNT;
            mean = 0.9 * mean + 0.1 * gradient;
            square = 0.999 * square + 0.001 * gradient * gradient;
            value -=
                0.1 * mean / (1 - pow(0.9, step)) / (sqrt(square / (1 - pow(0.999, step))) + 1e-8);
        }
        wrong += !(fabs(value - end[i]) < 1e-5);
    }
    free(start), free(end);
    lesson_close(l);
    return judge(!wrong, "%d of %d values are wrong after %d steps", wrong, COUNT, STEPS);
}

static stele_array *train(float losses[2], stele_backend *backend, stele_type type,
                          stele_array *from, int steps)
{
    lesson l = lesson_open(backend, type, 5, from);
    MUST(stele_graph_finish(l.graph, stele_trial_loss(l.graph, l.parameters), &err));
    for (int step = 0; step < steps; step++)
        losses[step > 0] = lesson_step(l, 0.01f);
    stele_array *state = lesson_list(l, STELE_LIST_STATE);
    lesson_close(l);
    return state;
}

verdict check_resume(stele_backend *backend, int seed)
{
    stele_type type = seed ? stele_backend_device(backend)->fastest : STELE_F32;
    float losses[2];
    stele_array *half = train(losses, backend, type, NULL, 4);
    stele_array *resumed = train(losses, backend, type, half, 4);
    stele_array *whole = train(losses, backend, type, NULL, 8);
    size_t differing = lists_differ(resumed, whole);
    free(half), free(resumed), free(whole);
    return judge(!differing && losses[1] < 0.9f * losses[0],
                 "%zu values differ; the loss went from %g to %g", differing, losses[0], losses[1]);
}
