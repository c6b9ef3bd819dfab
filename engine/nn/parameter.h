/* The inside of stele_parameters, for the code that builds graphs. */
#ifndef STELE_ENGINE_NN_PARAMETER_H
#define STELE_ENGINE_NN_PARAMETER_H

#include "engine/nn/arena.h"
#include "engine/nn/parameters.h"

typedef enum {
    STELE_PART_VALUES,
    STELE_PART_MEAN, /* Adam's two averages, of the gradient and of its square. */
    STELE_PART_SQUARE,
    STELE_PART_GRADIENT,
    STELE_PARAMETER_PARTS
} stele_parameter_part;

typedef struct stele_parameter {
    struct stele_parameter *next;
    stele_array form; /* Without values. */
    /* On the device, where the second axis of four comes last. All but the values are NULL until
     * the parameter is first trained. */
    float *parts[STELE_PARAMETER_PARTS];
} stele_parameter;

struct stele_parameters {
    stele_arena arena;
    uint64_t seed;
    stele_array_source source;
    int steps;
    stele_parameter *first;
};

/* Seeded values lie within `spread` of `centre`. */
typedef struct {
    float centre, spread;
} stele_start;

/* Finds or makes it, ready for training if `learns`. The set owns *out. */
stele_status stele_parameter_get(stele_parameter **out, stele_parameters *parameters,
                                 const stele_array *form, stele_start start, bool learns,
                                 stele_error *err);

#endif
