/* A job's training loop. */
#ifndef STELE_ENGINE_LEARNED_STEPS_H
#define STELE_ENGINE_LEARNED_STEPS_H

#include "engine/nn/lbfgs.h"

/* Takes the loss; then, if `learn`, a step that lowers it. */
typedef stele_status stele_step(float *loss, void *context, bool learn, stele_error *err);

/* result->losses has the loss before each step and after the last; the caller frees it, even after
 * a failure. A batch's loss is too noisy for limits->tolerance, which is not used. */
stele_status stele_steps_run(stele_lbfgs_result *result, stele_step *step, void *context,
                             const stele_lbfgs_limits *limits, const stele_watch *watch,
                             stele_error *err);

#endif
