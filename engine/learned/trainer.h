/* One step of training on a batch of patches: the losses, and the graphs that lower them. */
#ifndef STELE_ENGINE_LEARNED_TRAINER_H
#define STELE_ENGINE_LEARNED_TRAINER_H

#include "engine/learned/learner.h"
#include "engine/learned/sampler.h"

typedef struct stele_trainer stele_trainer;

/* Unless it `learns`, it only takes the loss. `backbone` is needed for a perceptual one. Borrows
 * the learner. On success the caller owns *out; on failure it is NULL. */
stele_status stele_trainer_open(stele_trainer **out, const stele_learner *learner,
                                const stele_backbone *backbone, bool learns, stele_error *err);

/* Accepts NULL. */
void stele_trainer_close(stele_trainer *trainer);

/* The loss on the sampler's batch of this number; then, if `learn`, a step that lowers it. That of
 * a GAN leaves out the critic's opinion, which changes as the critic learns. */
stele_status stele_trainer_step(float *loss, stele_trainer *trainer, const stele_sampler *sampler,
                                int number, bool learn, stele_error *err);

#endif
