/* MESA's loss as a function of the damaged pixels. */
#ifndef STELE_ENGINE_MESA_LOSS_H
#define STELE_ENGINE_MESA_LOSS_H

#include "engine/mesa/mesa.h"

typedef struct stele_loss stele_loss;

/* Computes all that the damage cannot change. On success the caller owns *out; on failure it is
 * NULL. Borrows vgg and problem. */
stele_status stele_loss_open(stele_loss **out, stele_vgg *vgg, const stele_mesa_problem *problem,
                             const stele_watch *watch, stele_error *err);

/* Accepts NULL. */
void stele_loss_close(stele_loss *loss);

/* Valid while the loss is open. */
stele_objective stele_loss_objective(stele_loss *loss);

/* STELE_TAPS of them, as of the first and the last evaluation that was marked best. */
const stele_mesa_layer *stele_loss_layers(const stele_loss *loss);

/* One evaluation with pixels and gradient on the host, for checks. It is marked best. */
stele_status stele_loss_probe(stele_loss *loss, const float *pixels, double *value, float *gradient,
                              stele_error *err);

#endif
