/* MESA's loss and gradient the plain way: dense, in double, and sharing no code with the engine. */
#ifndef STELE_TESTS_CORE_ORACLE_H
#define STELE_TESTS_CORE_ORACLE_H

#include "tests/core/scene.h"

typedef struct {
    double loss, layers[STELE_TAPS]; /* A layer that does not count is 0. */
    float *gradient;                 /* [damage][3], for free(). */
} evaluation;

/* At the picture's own pixels. */
evaluation oracle_evaluate(const scene *s, const stele_vgg_weights *weights);

#endif
