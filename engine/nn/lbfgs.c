/* The line search and the stopping rules. Each trial is projected onto the bounds. */
#include "engine/nn/lbfgs.h"

#include <math.h>
#include <stdlib.h>

#include "engine/nn/arena.h"
#include "engine/nn/curvature.h"
#include "kernels/integers.h"

enum { MOST_TRIALS = 10, TOLERANCE_STEPS = 10 };

/* The root mean square of a step taken with nothing remembered: five grey levels. */
static const double FIRST_STEP = 0.02;

typedef struct {
    const stele_objective *objective;
    stele_arena arena;
    stele_search search;
    stele_recording *recording;
    stele_curvature curvature;
    double loss;  /* At the current point. */
    double reach; /* The next search's first length. */
    int evaluations;
} optimizer;

static void open_search(optimizer *o, const float *start, int iterations)
{
    size_t blocks = (o->objective->size + STELE_SEARCH_BLOCK - 1) / STELE_SEARCH_BLOCK;
    size_t bytes = blocks * STELE_SEARCH_BLOCK * sizeof(float);
    stele_search *search = &o->search;
    o->curvature.slots = stele_min(iterations, STELE_SEARCH_SLOTS - 1) + 1;
    search->blocks = (int)blocks;
    search->point = stele_arena_zeros(&o->arena, bytes);
    search->gradient = stele_arena_zeros(&o->arena, bytes);
    search->trial = stele_arena_zeros(&o->arena, bytes);
    search->trial_gradient = stele_arena_zeros(&o->arena, bytes);
    search->best = stele_arena_memory(&o->arena, bytes);
    search->history = stele_arena_memory(&o->arena, 2 * (size_t)o->curvature.slots * bytes);
    search->partials = stele_arena_zeros(&o->arena, STELE_DOTS * blocks * sizeof(float));
    search->orders = stele_arena_shared(&o->arena, sizeof *search->orders);
    search->dots = stele_arena_shared(&o->arena, STELE_DOTS * sizeof(double));
    STELE_DO(o->arena.backend, upload, search->point, start, o->objective->size * sizeof(float));
}

static void queue_trial(void *context)
{
    optimizer *o = context;
    STELE_DO(o->arena.backend, search_step, &o->search);
    o->objective->evaluate(o->objective->context, o->search.trial, o->search.trial_gradient);
    STELE_DO(o->arena.backend, search_measure, &o->search);
}

/* The loss at the trial that the orders describe; NaN if it or its gradient is not finite. */
static double evaluate(optimizer *o)
{
    stele_search_orders *orders = o->search.orders;
    orders->slot = o->curvature.spare;
    orders->vectors = stele_max(orders->vectors, 2 * (orders->slot + 1));
    STELE_DO(o->arena.backend, repeat, &o->recording, queue_trial, o);
    *orders = (stele_search_orders){.vectors = orders->vectors};
    o->evaluations++;
    if (o->arena.backend->fault) return NAN;
    double loss = o->objective->loss(o->objective->context);
    return isfinite(loss) && isfinite(o->search.dots[STELE_DOT_STEEPNESS]) ? loss : NAN;
}

/* Armijo's test. Where rounding hides the gain, as bf16's does late in a run, the slopes are
 * trusted instead, as Hager and Zhang (2005) do. */
static bool is_acceptable(const optimizer *o, double loss)
{
    double slope = o->search.dots[STELE_DOT_SLOPE];
    double bend = o->search.dots[STELE_DOT_CHANGE + 2 * o->curvature.spare];
    if (!(slope < 0)) return false;
    return loss <= o->loss + 1e-4 * slope || (loss <= 1.01 * o->loss && bend < -1.8 * slope);
}

/* The foot of the parabola through what is known, within safe limits. */
static double shrinkage(const optimizer *o, double loss)
{
    double slope = o->search.dots[STELE_DOT_SLOPE];
    return fmin(fmax(-slope / (2 * (loss - o->loss - slope)), 0.1), 0.5);
}

static void accept(optimizer *o, double loss, double length)
{
    o->search.orders->accept = true;
    o->loss = loss;
    /* Where the loss does not curve upward, the step was too short. */
    o->reach = stele_curvature_learn(&o->curvature, o->search.dots) ? 1 : fmin(2 * length, 64);
}

static bool line_search(optimizer *o)
{
    double length = o->reach;
    for (int trial = 0; trial < MOST_TRIALS && !o->arena.backend->fault; trial++) {
        if (o->curvature.count)
            stele_curvature_direct(&o->curvature, length, o->search.orders);
        else
            o->search.orders->gradient_gain =
                (float)(-length * FIRST_STEP * sqrt((double)o->objective->size / o->curvature.gg));
        double loss = evaluate(o);
        if (is_acceptable(o, loss)) {
            accept(o, loss, length);
            return true;
        }
        length *= shrinkage(o, loss);
    }
    return false;
}

/* false when not even the gradient leads down. */
static bool take_step(optimizer *o)
{
    if (!(o->curvature.gg > 0)) return false;
    if (line_search(o)) return true;
    if (!o->curvature.count) return false;
    o->curvature.count = 0;
    o->reach = 1;
    return line_search(o);
}

static void record(stele_lbfgs_result *result, optimizer *o)
{
    if (result->iterations == 0 || o->loss < result->loss_last) {
        result->loss_last = o->loss;
        o->search.orders->keep = true;
        if (o->objective->mark_best) o->objective->mark_best(o->objective->context);
    }
    result->losses[result->iterations] = result->loss_last;
}

static const char *reason_to_stop(const stele_lbfgs_result *result,
                                  const stele_lbfgs_limits *limits)
{
    int done = result->iterations;
    if (done >= limits->iterations) return "iterations";
    if (limits->tolerance > 0 && done >= TOLERANCE_STEPS &&
        result->loss_last >= (1 - limits->tolerance) * result->losses[done - TOLERANCE_STEPS])
        return "tolerance";
    return limits->deadline > 0 && stele_now() >= limits->deadline ? "max_seconds" : NULL;
}

static stele_status descend(stele_lbfgs_result *result, optimizer *o,
                            const stele_lbfgs_limits *limits, const stele_watch *watch,
                            stele_error *err)
{
    result->loss_first = evaluate(o);
    stele_status status = stele_backend_check(o->arena.backend, err);
    if (status) return status;
    if (isnan(result->loss_first))
        return stele_fail(err, STELE_ERR_MODEL, NULL,
                          "the loss is not finite at the start; the weights may be too large");
    accept(o, result->loss_first, 0.5);
    record(result, o);

    while (!(result->stop_reason = reason_to_stop(result, limits))) {
        stele_progress progress = {"optimizing", result->iterations, limits->iterations};
        status = stele_watch_tell(watch, progress, err);
        if (status) return status;
        if (!take_step(o)) {
            result->stop_reason = "converged";
            break;
        }
        result->iterations++;
        record(result, o);
    }
    return STELE_OK;
}

stele_status stele_lbfgs_minimize(stele_lbfgs_result *result, float *point,
                                  const stele_objective *objective,
                                  const stele_lbfgs_limits *limits, const stele_watch *watch,
                                  stele_error *err)
{
    stele_backend *backend = objective->backend;
    optimizer o = {.objective = objective, .arena = {.backend = backend}};
    *result = (stele_lbfgs_result){0};
    result->losses = malloc(((size_t)limits->iterations + 1) * sizeof(double));
    if (!result->losses) return stele_fail_memory(err);

    open_search(&o, point, limits->iterations);
    stele_status status = stele_backend_check(backend, err);
    if (status) goto done;
    double start = stele_now();
    status = descend(result, &o, limits, watch, err);
    if (status) goto done;
    result->seconds = stele_now() - start;
    result->evaluations = o.evaluations;

    /* The last trial reaches `best` only with the next step. */
    const float *best = o.search.orders->keep ? o.search.trial : o.search.best;
    STELE_DO(backend, download, point, best, objective->size * sizeof(float));
    status = stele_backend_check(backend, err);
done:
    backend->ops->recording_close(backend, o.recording);
    stele_arena_release(&o.arena);
    if (status) {
        free(result->losses);
        result->losses = NULL;
    }
    return status;
}
