#include "engine/mesa/term.h"

#include <stdlib.h>

int stele_term_target_count(const stele_mesa_problem *problem, int tap)
{
    int count = 0;
    for (int t = 0; t < problem->target_count; t++)
        count += problem->targets[t].matrix[tap] != NULL;
    return count;
}

/* Each target less the fixed part of G, so that a step compares the live part alone.
 * Returns the targets' own mean square. */
static double subtract_fixed(float *aims, const float *fixed, const stele_term *term,
                             const stele_mesa_problem *problem)
{
    size_t cells = stele_tally_cells(&term->tally), count = 0;
    double squares = 0;
    for (int t = 0; t < problem->target_count; t++) {
        const float *target = problem->targets[t].matrix[term->tap];
        for (size_t i = 0; target && i < cells; i++) {
            aims[count++] = target[i] - fixed[i];
            squares += (double)target[i] * target[i];
        }
    }
    return squares / (double)count;
}

/* The mean distance to several points is the distance to their mean, plus their scatter about it.
 * Leaves that mean in the first place, and returns the scatter. */
static double average(float *aims, size_t count, size_t cells)
{
    double scatter = 0;
    for (size_t i = 0; i < cells; i++) {
        double mean = 0;
        for (size_t t = 0; t < count; t++)
            mean += aims[t * cells + i] / (double)count;
        for (size_t t = 0; t < count; t++)
            scatter += (aims[t * cells + i] - mean) * (aims[t * cells + i] - mean);
        aims[i] = (float)mean;
    }
    return scatter / (double)count;
}

static void upload_targets(stele_term *term, const stele_mesa_problem *problem, stele_arena *arena)
{
    size_t cells = stele_tally_cells(&term->tally);
    size_t count = (size_t)stele_term_target_count(problem, term->tap);
    float *fixed = stele_tally_download(&term->tally, arena->backend);
    float *aims = calloc(count * cells + 1, sizeof *aims);
    term->scale = 1 / (4 * (double)cells);
    if (stele_backend_has(arena->backend, aims)) {
        double mean_square = subtract_fixed(aims, fixed, term, problem);
        if (problem->relative && mean_square > 0) term->scale /= mean_square;
        if (problem->mean_of_targets) {
            term->spread = average(aims, count, cells);
            count = 1;
        }
    }
    free(fixed);
    term->match.target_count = (int)count;
    term->match.targets = stele_arena_adopt(arena, aims, count * cells * sizeof *aims);
}

void stele_term_prepare(stele_term *term, const stele_mesa_problem *problem, stele_stage *stage,
                        stele_arena *arena)
{
    stele_tensor values = stage->values;
    size_t rows = (size_t)values.rows;
    upload_targets(term, problem, arena);

    term->weighing = (stele_mix){.in = values, .rows = values.rows, .width = 1, .scale = 1};
    term->weighing.row_scales = stele_tally_weights(&term->tally, stage->live, arena);
    term->weighted = term->weighing.row_scales
                         ? stele_arena_tensor(arena, values.type, rows, values.channels)
                         : values;
    term->live_gram = stele_arena_memory(arena, stele_tally_cells(&term->tally) * sizeof(float));
    stage->pull = stele_arena_tensor(arena, values.type, rows, values.channels).data;

    /* dL/dG = 2 scale (G - Ge), and G's own derivative in f is 2 w f over the total weight. */
    stele_match *match = &term->match;
    match->matrix = term->live_gram;
    match->gain = (float)(4 * term->weight * term->scale / term->tally.total_weight);
    match->difference =
        stele_arena_tensor(arena, values.type, (size_t)values.channels, values.channels);
    match->partials =
        stele_arena_memory(arena, (size_t)match->target_count * STELE_MATCH_PARTS * sizeof(float));
    match->nearest = stele_arena_shared(arena, sizeof *match->nearest);
}

void stele_term_evaluate(const stele_term *term, const stele_stage *stage, stele_backend *backend)
{
    stele_tensor pull = stage->values;
    pull.data = stage->pull;
    if (term->weighing.row_scales)
        STELE_DO(backend, mix, &term->weighing, &(stele_sink){.out = term->weighted});
    STELE_DO(backend, gram, term->live_gram, term->weighted, stage->values,
             (float)(1 / term->tally.total_weight), false);
    STELE_DO(backend, match, &term->match);
    STELE_DO(backend, multiply, pull, term->weighted, term->match.difference);
}

double stele_term_loss(const stele_term *term)
{
    return term->scale * (term->match.nearest->distance + term->spread);
}

int stele_term_target(const stele_term *term, const stele_mesa_problem *problem)
{
    int skip = term->match.nearest->target;
    for (int t = 0; !problem->mean_of_targets && t < problem->target_count; t++)
        if (problem->targets[t].matrix[term->tap] && skip-- == 0) return t;
    return -1;
}
