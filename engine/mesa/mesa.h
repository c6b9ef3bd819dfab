/* MESA: move the damaged pixels until the picture's Grams are an exemplar's. */
#ifndef STELE_ENGINE_MESA_MESA_H
#define STELE_ENGINE_MESA_MESA_H

#include "engine/mesa/grams.h"
#include "engine/nn/lbfgs.h"

typedef struct {
    stele_canvas canvas;        /* Its pixels under the damage are ignored. */
    const stele_region *damage; /* Not empty, and inside the canvas. */
    /* NULL, or [damage->area][3], added to the damaged pixels before the network sees them. It
     * lets the canvas be without its lighting while the true pixels are kept from 0 to 1. */
    const float *offset;
    const stele_grams *targets; /* At least one. */
    int target_count;
    /* Any scale; a 0 leaves the tap out. */
    double layer_weights[STELE_TAPS];
    bool over_damage;     /* Take the Grams over the damage alone, not the whole picture. */
    bool relative;        /* Divide each layer's loss by the mean square of its targets. */
    bool mean_of_targets; /* Rather than the nearest. */
} stele_mesa_problem;

typedef struct {
    double weight; /* Summing to 1 over the taps; 0 where the tap was left out or dropped. */
    int target;    /* The nearest at the result; -1 for the mean, or where weight is 0. */
    double loss_first, loss_last; /* Before the weight. */
} stele_mesa_layer;

typedef struct {
    stele_mesa_layer layers[STELE_TAPS];
    stele_lbfgs_result optimizer;
} stele_mesa_result;

/* pixels is [damage->area][3], from 0 to 1: the start, and on success the best found.
 * The caller frees result->optimizer.losses, which is NULL after a failure.
 * A failure leaves the back end fit for the next problem, unless it is STELE_ERR_DEVICE. */
stele_status stele_mesa_run(stele_mesa_result *result, float *pixels, stele_vgg *vgg,
                            const stele_mesa_problem *problem, const stele_lbfgs_limits *limits,
                            const stele_watch *watch, stele_error *err);

#endif
