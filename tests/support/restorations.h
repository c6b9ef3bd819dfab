/* Restorations through the engine's entry point, with seeded weights. */
#ifndef STELE_TESTS_SUPPORT_RESTORATIONS_H
#define STELE_TESTS_SUPPORT_RESTORATIONS_H

#include <jansson.h>

#include "engine/restore.h"
#include "tests/support/pictures.h"

typedef struct {
    const char *image, *mask, *exemplars[3];
    /* "name=value name=value", over a quick job's: mesa, equal weights and three steps. */
    const char *options;
    const stele_watch *watch;
    const char *face, *transcription, *letters; /* Paths, or NULL. */
} restoration;

typedef struct {
    stele_error err;
    const char *picture, *mask, *marked; /* Paths of their own, whether or not they were written. */
    json_t *report;                      /* Valid until the test ends; NULL after a failure. */
} outcome;

/* All of a test's restorations share one engine, as a worker's do. */
outcome restore_or_fail(restoration job);

/* As above, and asserts that it succeeds. */
outcome restore(restoration job);

/* As restore_or_fail, under a mask of one box. */
outcome restore_hole(const char *image, stele_box hole, const char *options);

/* A member of a report, by a path such as "layers.0.weight". NULL if there is none. */
json_t *report_at(json_t *report, const char *path);

double report_number(json_t *report, const char *path);

/* The report's letters of one status, in order. Valid until the test ends. */
const char *report_letters(json_t *report, const char *status);

bool report_warns(json_t *report, const char *code);

bool same_bytes(const char *path, const char *other);

#endif
