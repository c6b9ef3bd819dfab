/* One tap's share of MESA's loss: mean((G - Ge)^2) / 4, and its gradient in the tap's values. */
#ifndef STELE_ENGINE_MESA_TERM_H
#define STELE_ENGINE_MESA_TERM_H

#include "engine/mesa/mesa.h"
#include "engine/mesa/tally.h"
#include "engine/vgg/pass.h"

typedef struct {
    int tap;
    double weight;     /* 0 where the tap is left out or dropped. */
    stele_tally tally; /* After the sweep, the part of G that the damage cannot change. */
    double scale;      /* From a sum of squared differences to the loss. */
    double spread;     /* Under the mean rule, that sum's floor: the targets' own scatter. */
    stele_mix weighing;
    stele_tensor weighted; /* w f for each live position. */
    float *live_gram;
    stele_match match;
} stele_term;

/* How many of the problem's targets have this tap. */
int stele_term_target_count(const stele_mesa_problem *problem, int tap);

/* Once the tally is complete. Gives the stage its pull. */
void stele_term_prepare(stele_term *term, const stele_mesa_problem *problem, stele_stage *stage,
                        stele_arena *arena);

/* Queues the loss and the stage's pull. */
void stele_term_evaluate(const stele_term *term, const stele_stage *stage, stele_backend *backend);

/* These two read the last finished evaluation. The loss is before the weight; the target is an
 * index into the problem's, or -1 under the mean rule. */
double stele_term_loss(const stele_term *term);
int stele_term_target(const stele_term *term, const stele_mesa_problem *problem);

#endif
