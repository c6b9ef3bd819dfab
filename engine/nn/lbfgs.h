/* L-BFGS for variables between 0 and 1, with its vectors on the device. */
#ifndef STELE_ENGINE_NN_LBFGS_H
#define STELE_ENGINE_NN_LBFGS_H

#include "engine/watch.h"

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
    double *losses;               /* At the start and after each step: iterations + 1 of them. */
} stele_lbfgs_result;

#endif
