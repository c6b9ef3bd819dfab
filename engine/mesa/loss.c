#include "engine/mesa/loss.h"

#include <stdlib.h>

#include "engine/mesa/term.h"

struct stele_loss {
    const stele_mesa_problem *problem;
    stele_arena arena;
    stele_pass pass;
    stele_term terms[STELE_TAPS];
    stele_mesa_layer layers[STELE_TAPS];
    bool marked;
};

/* Drops each tap that the picture, the damage or every exemplar is too small to reach. */
static stele_status choose_terms(stele_loss *loss, stele_vgg *vgg, stele_box picture,
                                 stele_error *err)
{
    const stele_mesa_problem *problem = loss->problem;
    const stele_region *over = problem->over_damage ? problem->damage : NULL;
    double total = 0;
    for (int tap = 0; tap < STELE_TAPS; tap++) {
        stele_term *term = &loss->terms[tap];
        term->tap = tap;
        if (!(problem->layer_weights[tap] > 0) || !stele_term_target_count(problem, tap)) continue;
        term->tally = stele_tally_open(vgg, tap, picture, over, &loss->arena);
        if (term->tally.total_weight > 0) total += term->weight = problem->layer_weights[tap];
    }
    stele_status status = stele_backend_check(vgg->backend, err);
    if (status) return status;
    if (!(total > 0))
        return stele_fail(err, STELE_ERR_OPTION, "layer_weights",
                          "the picture or its exemplars are too small for every layer that "
                          "layer_weights keeps");
    /* Rounding to float makes weights that differ only in scale give the very same picture. */
    for (int tap = 0; tap < STELE_TAPS; tap++) {
        loss->layers[tap] = (stele_mesa_layer){loss->terms[tap].weight / total, .target = -1};
        loss->terms[tap].weight = (float)loss->layers[tap].weight;
    }
    return STELE_OK;
}

static void visit(void *context, const stele_window *window)
{
    const stele_loss *loss = context;
    stele_pass_fix(&loss->pass, window);
    for (int tap = 0; tap < STELE_TAPS; tap++)
        stele_tally_add(&loss->terms[tap].tally, window);
}

static stele_status sweep_fixed(stele_loss *loss, const stele_watch *watch, stele_error *err)
{
    const stele_pass *pass = &loss->pass;
    stele_sweep sweep = {&loss->problem->canvas, .visit = visit, .context = loss,
                         .stage = "surroundings"};
    stele_region *wanted[STELE_TAPS] = {0};
    for (int l = 0; l < pass->count; l++)
        sweep.wanted[l] = pass->stages[l].fixed;
    for (int tap = 0; tap < STELE_TAPS; tap++) {
        stele_tally *tally = &loss->terms[tap].tally;
        if (!(loss->terms[tap].weight > 0)) continue;
        const stele_stage *stage = &pass->stages[tally->layer];
        stele_region_replace(&tally->positions,
                             stele_region_subtract(tally->positions, stage->live));
        sweep.wanted[tally->layer] = wanted[tap] =
            stele_region_union(tally->positions, stage->fixed);
        stele_backend_has(pass->vgg->backend, wanted[tap]);
    }
    stele_status status = stele_sweep_run(pass->vgg, &sweep, watch, err);
    for (int tap = 0; tap < STELE_TAPS; tap++)
        stele_region_free(wanted[tap]);
    return status;
}

static stele_status prepare(stele_loss *loss, stele_vgg *vgg, const stele_watch *watch,
                            stele_error *err)
{
    const stele_mesa_problem *problem = loss->problem;
    stele_box picture = {0, 0, problem->canvas.width, problem->canvas.height};
    stele_status status = choose_terms(loss, vgg, picture, err);
    if (status) return status;

    const stele_region *interest[STELE_MOST_LAYERS] = {0};
    for (const stele_term *term = loss->terms; term < loss->terms + STELE_TAPS; term++)
        if (term->weight > 0) interest[term->tally.layer] = term->tally.positions;
    status =
        stele_pass_open(&loss->pass, vgg, picture, problem->damage, problem->offset, interest, err);
    if (!status) status = sweep_fixed(loss, watch, err);
    if (status) return status;

    for (stele_term *term = loss->terms; term < loss->terms + STELE_TAPS; term++)
        if (term->weight > 0)
            stele_term_prepare(term, problem, &loss->pass.stages[term->tally.layer], &loss->arena);
    return stele_backend_check(vgg->backend, err);
}

stele_status stele_loss_open(stele_loss **out, stele_vgg *vgg, const stele_mesa_problem *problem,
                             const stele_watch *watch, stele_error *err)
{
    *out = NULL;
    stele_loss *loss = calloc(1, sizeof *loss);
    if (!loss) return stele_fail_memory(err);
    loss->problem = problem;
    loss->arena.backend = vgg->backend;
    stele_status status = prepare(loss, vgg, watch, err);
    if (status)
        stele_loss_close(loss);
    else
        *out = loss;
    return status;
}

void stele_loss_close(stele_loss *loss)
{
    if (!loss) return;
    for (int tap = 0; tap < STELE_TAPS; tap++)
        stele_region_free(loss->terms[tap].tally.positions);
    stele_pass_release(&loss->pass);
    stele_arena_release(&loss->arena);
    free(loss);
}

static void evaluate(void *context, const float *pixels, float *gradient)
{
    const stele_loss *loss = context;
    const stele_pass *pass = &loss->pass;
    stele_backend *backend = loss->arena.backend;
    int next = 0;
    for (const stele_term *term = loss->terms; term < loss->terms + STELE_TAPS; term++) {
        if (!(term->weight > 0)) continue;
        while (next <= term->tally.layer)
            stele_pass_forward(pass, next++, pixels);
        /* Only the deepest term holds anything up. */
        if (next < pass->count) STELE_DO(backend, lane, STELE_LANE_SIDE);
        stele_term_evaluate(term, &pass->stages[term->tally.layer], backend);
        STELE_DO(backend, lane, STELE_LANE_MAIN);
    }
    STELE_DO(backend, lane, STELE_LANE_JOIN);
    stele_pass_backward(pass, gradient);
}

static double total_loss(void *context)
{
    const stele_loss *loss = context;
    double total = 0;
    for (const stele_term *term = loss->terms; term < loss->terms + STELE_TAPS; term++)
        if (term->weight > 0) total += term->weight * stele_term_loss(term);
    return total;
}

static void mark_best(void *context)
{
    stele_loss *loss = context;
    for (const stele_term *term = loss->terms; term < loss->terms + STELE_TAPS; term++) {
        if (!(term->weight > 0)) continue;
        stele_mesa_layer *layer = &loss->layers[term->tap];
        layer->target = stele_term_target(term, loss->problem);
        layer->loss_last = stele_term_loss(term);
        if (!loss->marked) layer->loss_first = layer->loss_last;
    }
    loss->marked = true;
}

stele_objective stele_loss_objective(stele_loss *loss)
{
    size_t size = loss->problem->damage->area * STELE_COLOURS;
    return (stele_objective){loss->arena.backend, size, evaluate, total_loss, mark_best, loss};
}

const stele_mesa_layer *stele_loss_layers(const stele_loss *loss)
{
    return loss->layers;
}

stele_status stele_loss_probe(stele_loss *loss, const float *pixels, double *value, float *gradient,
                              stele_error *err)
{
    stele_arena arena = {.backend = loss->arena.backend};
    size_t bytes = stele_loss_objective(loss).size * sizeof(float);
    float *found = stele_arena_memory(&arena, bytes);
    evaluate(loss, stele_arena_upload(&arena, pixels, bytes), found);
    STELE_DO(arena.backend, download, gradient, found, bytes);
    stele_arena_release(&arena);
    stele_status status = stele_backend_check(arena.backend, err);
    if (status) return status;
    *value = total_loss(loss);
    mark_best(loss);
    return STELE_OK;
}
