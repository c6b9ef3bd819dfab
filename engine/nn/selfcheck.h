/* Whether a device trains as another does, before it is trusted with a learned method. */
#ifndef STELE_ENGINE_NN_SELFCHECK_H
#define STELE_ENGINE_NN_SELFCHECK_H

#include "engine/nn/graph.h"

/* The loss of a tiny network that uses every operation of training, and needs no input. */
stele_node *stele_trial_loss(stele_graph *graph, stele_parameters *parameters);

/* Compares a few of its steps on `backend`, in fp32 and at its fastest precision, with fp32 on
 * `trusted`. STELE_ERR_DEVICE when they disagree. */
stele_status stele_training_selfcheck(stele_backend *backend, stele_backend *trusted,
                                      stele_error *err);

#endif
