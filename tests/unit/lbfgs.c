/* The optimiser on functions whose answers are known. */
#include <stdlib.h>

#include "engine/nn/lbfgs.h"
#include "engine/random.h"
#include "tests/core/scene.h"
#include "tests/support/tests.h"

enum { SIZE = 1500 };

/* A bowl a hundred times steeper one way than another, with some of its centre out of bounds. */
typedef struct {
    float centre[SIZE], steepness[SIZE], point[SIZE];
    double scale, loss;
    int evaluations, finite_evaluations, cancel_at;
} bowl;

static void evaluate(void *context, const float *point, float *gradient)
{
    bowl *b = context;
    b->loss = 0;
    for (int i = 0; i < SIZE; i++) {
        double away = point[i] - b->centre[i];
        b->loss += b->scale * b->steepness[i] * away * away;
        gradient[i] = (float)(2 * b->scale * b->steepness[i] * away);
    }
    if (++b->evaluations > b->finite_evaluations) b->loss = gradient[0] = NAN;
}

static double read_loss(void *context)
{
    return ((bowl *)context)->loss;
}

static bool carry_on(void *context, const stele_progress *progress)
{
    return progress->done != ((bowl *)context)->cancel_at;
}

static bowl seeded_bowl(int seed)
{
    bowl b = {.scale = 1, .finite_evaluations = 1000000, .cancel_at = -1};
    stele_random random = {(uint64_t)seed};
    for (int i = 0; i < SIZE; i++) {
        b.centre[i] = 1.1f * stele_random_uniform(&random) - 0.05f;
        b.steepness[i] = powf(100, stele_random_uniform(&random));
        b.point[i] = stele_random_uniform(&random);
    }
    return b;
}

/* Checks the history of losses, and frees it. */
static stele_lbfgs_result minimize(bowl *b, stele_lbfgs_limits limits, stele_status want)
{
    stele_objective objective = {must_open(false), SIZE, evaluate, read_loss, NULL, b};
    stele_watch watch = {carry_on, b};
    stele_lbfgs_result result;
    stele_error err;
    ck_assert_int_eq(stele_lbfgs_minimize(&result, b->point, &objective, &limits, &watch, &err),
                     want);
    stele_backend_close(objective.backend);
    for (int i = 0; !want && i < result.iterations; i++)
        ck_assert(result.losses[i + 1] <= result.losses[i]);
    if (!want) ck_assert(result.losses[result.iterations] == result.loss_last);
    free(result.losses);
    return result;
}

START_TEST(finds_the_lowest_point_within_bounds)
{
    bowl b = seeded_bowl(_i);
    stele_lbfgs_result result = minimize(&b, (stele_lbfgs_limits){.iterations = 80}, STELE_OK);
    float worst = 0;
    for (int i = 0; i < SIZE; i++)
        worst = fmaxf(worst, fabsf(b.point[i] - fminf(fmaxf(b.centre[i], 0), 1)));
    /* Steepest descent would still be a fifth of the way off. */
    ck_assert_float_lt(worst, 1e-3f);
    ck_assert_int_eq(result.evaluations, b.evaluations);
}
END_TEST

START_TEST(the_loss_s_scale_changes_nothing)
{
    bowl a = seeded_bowl(_i), b = a;
    b.scale = 0x1p-30;
    stele_lbfgs_limits limits = {.iterations = 500, .tolerance = 1e-2};
    stele_lbfgs_result first = minimize(&a, limits, STELE_OK),
                       second = minimize(&b, limits, STELE_OK);
    ck_assert_str_eq(first.stop_reason, "tolerance");
    ck_assert_int_eq(first.iterations, second.iterations);
    ck_assert_mem_eq(a.point, b.point, sizeof a.point);
}
END_TEST

START_TEST(the_best_finite_point_comes_back)
{
    bowl b = seeded_bowl(_i);
    b.finite_evaluations = 1 + _i;
    stele_lbfgs_result result = minimize(&b, (stele_lbfgs_limits){.iterations = 50}, STELE_OK);
    float gradient[SIZE];
    b.evaluations = 0;
    evaluate(&b, b.point, gradient);
    ck_assert(b.loss == result.loss_last && b.loss <= result.loss_first);
}
END_TEST

START_TEST(a_start_that_is_not_finite_is_an_error)
{
    bowl b = seeded_bowl(0);
    b.finite_evaluations = 0;
    minimize(&b, (stele_lbfgs_limits){.iterations = 5}, STELE_ERR_MODEL);
}
END_TEST

START_TEST(no_step_is_taken_past_a_limit)
{
    bowl b = seeded_bowl(0), start = b;
    stele_lbfgs_limits limits = {.iterations = _i ? 50 : 0, .deadline = _i ? stele_now() : 0};
    stele_lbfgs_result result = minimize(&b, limits, STELE_OK);
    ck_assert_str_eq(result.stop_reason, _i ? "max_seconds" : "iterations");
    ck_assert_int_eq(result.evaluations, 1);
    ck_assert_mem_eq(b.point, start.point, sizeof b.point);
}
END_TEST

START_TEST(the_watch_cancels)
{
    bowl b = seeded_bowl(0);
    b.cancel_at = 3;
    minimize(&b, (stele_lbfgs_limits){.iterations = 50}, STELE_ERR_CANCELLED);
    ck_assert_int_lt(b.evaluations, 10);
}
END_TEST

TESTS(lbfgs)
{
    tcase_add_loop_test(tests, finds_the_lowest_point_within_bounds, 0, 5);
    tcase_add_loop_test(tests, the_loss_s_scale_changes_nothing, 0, 3);
    tcase_add_loop_test(tests, the_best_finite_point_comes_back, 0, 6);
    tcase_add_test(tests, a_start_that_is_not_finite_is_an_error);
    tcase_add_loop_test(tests, no_step_is_taken_past_a_limit, 0, 2);
    tcase_add_test(tests, the_watch_cancels);
}
