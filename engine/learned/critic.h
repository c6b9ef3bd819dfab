/* The critic's side of a GAN: it learns to tell made patches from real ones. */
#ifndef STELE_ENGINE_LEARNED_CRITIC_H
#define STELE_ENGINE_LEARNED_CRITIC_H

#include "engine/learned/learner.h"
#include "engine/learned/sampler.h"

/* High where three channels of a plate's colour look real. `inputs` is what they were made from. */
stele_node *stele_critic_scores(const stele_learner *learner, stele_node *colour,
                                stele_node *inputs);

typedef struct stele_critic_trainer stele_critic_trainer;

/* For batches of the shape of `made`, a node that can be read. Borrows both. On success the caller
 * owns *out; on failure it is NULL. */
stele_status stele_critic_trainer_open(stele_critic_trainer **out, const stele_learner *learner,
                                       const stele_node *made, stele_error *err);

/* Accepts NULL. */
void stele_critic_trainer_close(stele_critic_trainer *critic);

/* One step of the critic, on a batch and on what has just been made of it. */
stele_status stele_critic_trainer_step(stele_critic_trainer *critic, const stele_patch_batch *batch,
                                       stele_adam adam, stele_error *err);

#endif
