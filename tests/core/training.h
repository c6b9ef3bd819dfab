/* The checks of the training library, for the table in checks.c, and what they share. */
#ifndef STELE_TESTS_CORE_TRAINING_H
#define STELE_TESTS_CORE_TRAINING_H

#include "engine/nn/layers.h"
#include "tests/core/checks.h"

#define MUST(call)                                                                                 \
    do {                                                                                           \
        stele_error err;                                                                           \
        must_succeed(call, &err);                                                                  \
    } while (0)

/* From -1 to 1, for free(). */
float *seeded_values(size_t count, uint64_t seed);

size_t node_count(const stele_node *node);

/* For free(). */
float *node_values(const stele_node *node);

/* Fills an input with seeded values. */
void node_seed(stele_node *input, uint64_t seed);

/* A graph that trains parameters of its own. */
typedef struct {
    stele_parameters *parameters;
    stele_graph *graph;
} lesson;

/* The parameters come from `list`, or for NULL from the seed. */
lesson lesson_open(stele_backend *backend, stele_type type, uint64_t seed, stele_array *list);
float lesson_step(lesson l, float rate);
stele_array *lesson_list(lesson l, stele_listing listing);
void lesson_close(lesson l);

/* How many values differ, in lists of the same arrays. */
size_t lists_differ(const stele_array *a, const stele_array *b);

enum { LAYER_CASES = 30, VALUE_CASES = 14 };

verdict check_dense(stele_backend *backend, int seed);
verdict check_dense_nan(stele_backend *backend, int seed);
verdict check_layer_gradient(stele_backend *backend, int seed);
verdict check_layer_values(stele_backend *backend, int seed);
verdict check_adam(stele_backend *backend, int seed);
verdict check_resume(stele_backend *backend, int seed);

#endif
