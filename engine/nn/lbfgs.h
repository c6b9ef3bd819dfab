/* L-BFGS for variables between 0 and 1, with its vectors on the device. */
#ifndef STELE_ENGINE_NN_LBFGS_H
#define STELE_ENGINE_NN_LBFGS_H

#include "engine/watch.h"
#include "kernels/device.h"

typedef struct {
    int iterations;   /* The most steps; 0 evaluates the loss and stops. */
    double tolerance; /* Stop when ten steps lower the loss by less than this share; 0 never. */
    double deadline;  /* On stele_now()'s clock; 0 for none. */
} stele_lbfgs_limits;

typedef struct {
    int iterations, evaluations;
    double seconds;          /* All evaluations and steps, and no set-up. */
    const char *stop_reason; /* Static: "iterations", "tolerance", "max_seconds" or "converged". */
    double loss_first, loss_last; /* The last is the result's: the lowest met. */
    double *losses; /* The lowest so far, at the start and after each step: iterations + 1. */
} stele_lbfgs_result;

/* What is minimised. */
typedef struct {
    stele_backend *backend;
    size_t size; /* Variables. */
    /* Queues the work that finds the loss and gradient at a point, the same work every time. */
    void (*evaluate)(void *context, const float *point, float *gradient);
    /* The loss, once that work is done. */
    double (*loss)(void *context);
    /* Says that the last evaluation was the start's, or is the best so far. May be NULL. */
    void (*mark_best)(void *context);
    void *context;
} stele_objective;

/* point is on the host: the start, and on success the best found. The objective's scale changes
 * nothing. The caller frees result->losses, which is NULL after a failure. */
stele_status stele_lbfgs_minimize(stele_lbfgs_result *result, float *point,
                                  const stele_objective *objective,
                                  const stele_lbfgs_limits *limits, const stele_watch *watch,
                                  stele_error *err);

#endif
