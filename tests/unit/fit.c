#include <string.h>

#include "engine/letters/fit.h"
#include "engine/random.h"
#include "tests/support/tests.h"

enum { MANY = 4000, GAMMA_SHAPE = 5 };

/* The masses are SciPy's. */
static const struct {
    double parameters[2], weights[STELE_FIT_INTERVALS];
} known[STELE_FAMILIES] = {
    [STELE_NORMAL] = {{50, 10}, {0.0668, 0.2417, 0.3829, 0.2417, 0.0668}},
    [STELE_LOG_NORMAL] = {{3.5, 0.5}, {0.0015, 0.3543, 0.4092, 0.1579, 0.0771}},
    [STELE_GAMMA] = {{GAMMA_SHAPE, 8}, {0.0263, 0.3218, 0.3823, 0.1885, 0.0811}},
};

static double draw(stele_family family, stele_random *random)
{
    const double *p = known[family].parameters;
    if (family == STELE_NORMAL) return p[0] + p[1] * stele_random_normal(random);
    if (family == STELE_LOG_NORMAL) return exp(p[0] + p[1] * stele_random_normal(random));
    double sum = 0;
    for (int i = 0; i < GAMMA_SHAPE; i++)
        sum -= p[1] * log(1.0 - stele_random_uniform(random));
    return sum;
}

START_TEST(known_distributions_are_recovered)
{
    stele_family family = _i % STELE_FAMILIES;
    stele_random random = {_i};
    double widths[MANY];
    for (int i = 0; i < MANY; i++)
        widths[i] = draw(family, &random);
    stele_width_fit fit = stele_widths_fit(widths, MANY);
    ck_assert_ptr_null(fit.equal_because);
    ck_assert_int_eq(fit.best, family);
    for (int i = 0; i < 2; i++)
        ck_assert_double_eq_tol(fit.candidates[family].parameters[i] / known[family].parameters[i],
                                1, 0.07);
    for (int i = 0; i < STELE_FIT_INTERVALS; i++)
        ck_assert_double_eq_tol(fit.weights[i], known[family].weights[i], 0.01);
}
END_TEST

/* The figures are SciPy's, for the widths 1 to 20. */
START_TEST(the_likelihoods_are_exact)
{
    double widths[20];
    for (int i = 0; i < 20; i++)
        widths[i] = i + 1;
    stele_width_fit fit = stele_widths_fit(widths, 20);
    ck_assert_double_eq_tol(fit.candidates[STELE_NORMAL].aic, 130.838637, 1e-5);
    ck_assert_double_eq_tol(fit.candidates[STELE_LOG_NORMAL].aic, 136.107806, 1e-5);
    ck_assert_double_eq_tol(fit.candidates[STELE_GAMMA].aic, 131.793310, 1e-5);
    ck_assert_double_eq_tol(fit.candidates[STELE_GAMMA].parameters[0], 2.284107, 1e-5);
    ck_assert_double_eq_tol(fit.cuts[0], 10.5 - 1.5 * sqrt(399.0 / 12), 1e-9);
}
END_TEST

/* From widths that barely vary to ones that span many powers of ten. */
START_TEST(weights_sum_to_one_in_any_unit)
{
    stele_random random = {_i};
    int count = 20 + stele_random_below(&random, 200);
    double spread = 0.015 * pow(1.15, _i), widths[220], scaled[220];
    for (int i = 0; i < count; i++) {
        widths[i] = 30 * exp(spread * stele_random_normal(&random));
        scaled[i] = 7.3 * widths[i];
    }
    stele_width_fit fit = stele_widths_fit(widths, count), other = stele_widths_fit(scaled, count);
    ck_assert_ptr_null(fit.equal_because);
    double sum = 0;
    for (int i = 0; i < STELE_FIT_INTERVALS; i++) {
        ck_assert_double_ge(fit.weights[i], 0);
        ck_assert_double_eq_tol(fit.weights[i], other.weights[i], 1e-6);
        sum += fit.weights[i];
    }
    ck_assert_double_eq_tol(sum, 1, 1e-12);
}
END_TEST

static const struct {
    int count;
    double last; /* After widths of 30. */
    const char *because;
} unfit[] = {
    {0, 60, "fewer than 20"}, {19, 60, "fewer than 20"},  {40, 30, "one width"},
    {40, 30.01, "one width"}, {40, 0, "positive"},        {40, -3, "positive"},
    {40, NAN, "positive"},    {40, INFINITY, "positive"},
};

START_TEST(too_few_or_degenerate_widths_weigh_equally)
{
    double widths[40];
    for (int i = 0; i < 40; i++)
        widths[i] = i == unfit[_i].count - 1 ? unfit[_i].last : 30;
    stele_width_fit fit = stele_widths_fit(widths, unfit[_i].count);
    ck_assert(fit.equal_because && strstr(fit.equal_because, unfit[_i].because));
    for (int i = 0; i < STELE_FIT_INTERVALS; i++)
        ck_assert_double_eq(fit.weights[i], 0.2);
}
END_TEST

TESTS(fit)
{
    tcase_add_loop_test(tests, known_distributions_are_recovered, 0, 4 * STELE_FAMILIES);
    tcase_add_test(tests, the_likelihoods_are_exact);
    tcase_add_loop_test(tests, weights_sum_to_one_in_any_unit, 0, 40);
    tcase_add_loop_test(tests, too_few_or_degenerate_widths_weigh_equally, 0, COUNT(unfit));
}
