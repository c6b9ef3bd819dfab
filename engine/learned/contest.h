/* The critic's side of a GAN: it learns to tell made patches from real ones. */
#ifndef STELE_ENGINE_LEARNED_CONTEST_H
#define STELE_ENGINE_LEARNED_CONTEST_H

#include "engine/learned/lessons.h"
#include "engine/learned/pupil.h"

/* High where three channels of a plate's colour look real. `inputs` is what they were made from. */
stele_node *stele_contest_scores(const stele_pupil *pupil, stele_node *colour, stele_node *inputs);

typedef struct stele_contest stele_contest;

/* For batches of the shape of `made`, a node that can be read. Borrows both. On success the caller
 * owns *out; on failure it is NULL. */
stele_status stele_contest_open(stele_contest **out, const stele_pupil *pupil,
                                const stele_node *made, stele_error *err);

/* Accepts NULL. */
void stele_contest_close(stele_contest *contest);

/* One step of the critic, on a batch and on what has just been made of it. */
stele_status stele_contest_step(stele_contest *contest, const stele_lesson_batch *batch,
                                stele_adam adam, stele_error *err);

#endif
