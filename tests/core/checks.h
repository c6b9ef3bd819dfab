/* What every back end must pass. */
#ifndef STELE_TESTS_CORE_CHECKS_H
#define STELE_TESTS_CORE_CHECKS_H

#include "tests/core/oracle.h"

/* `figures` says what was measured, whether or not it passed. */
typedef struct {
    bool passed;
    char figures[200];
} verdict;

[[gnu::format(printf, 2, 3)]]
verdict judge(bool passed, const char *format, ...);

/* The engine's answer at the picture's own pixels. */
evaluation engine_evaluate(scene *s, stele_vgg *vgg);

/* By the tolerances of `type`. Frees got's gradient. */
verdict check_agreement(evaluation got, const evaluation *want, size_t size, stele_type type);

typedef struct {
    const char *name;
    /* The seed, from 0 to seeds - 1, chooses sizes, mask and settings. */
    verdict (*run)(stele_backend *backend, int seed);
    int seeds;
} core_check;

/* Ends with a row of zeros. */
extern const core_check core_checks[];

#endif
