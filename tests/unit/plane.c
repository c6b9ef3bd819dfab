#include "engine/image/plane.h"

#include <glib.h>
#include <math.h>
#include <omp.h>

#include "engine/random.h"
#include "tests/support/tests.h"

START_TEST(a_flat_plane_stays_flat_at_any_size)
{
    stele_random random = {(uint64_t)_i};
    stele_plane plane =
        stele_plane_new(1 + stele_random_below(&random, 70), 1 + stele_random_below(&random, 70));
    for (size_t i = 0; i < stele_plane_area(&plane); i++)
        plane.values[i] = 0.7F;
    int width = 1 + stele_random_below(&random, 99), height = 1 + stele_random_below(&random, 99);
    stele_plane_replace(&plane, stele_plane_blur(&plane, (float)_i));
    stele_plane_replace(&plane, stele_plane_resize(&plane, width, height));
    ck_assert_int_eq(plane.width, width);
    ck_assert_int_eq(plane.height, height);
    for (size_t i = 0; i < stele_plane_area(&plane); i++)
        ck_assert_float_eq_tol(plane.values[i], 0.7F, 1e-5F);
    stele_plane_release(&plane);
}
END_TEST

static const float sigmas[] = {1, 3, 6, 20};

START_TEST(a_blurred_point_is_a_gaussian)
{
    float sigma = sigmas[_i], peak = 1 / (2 * (float)M_PI * sigma * sigma);
    stele_plane plane = stele_plane_new(201, 187);
    stele_plane_row(&plane, 90)[100] = 1;
    stele_plane_replace(&plane, stele_plane_blur(&plane, sigma));
    for (int y = 0; y < plane.height; y += 3)
        for (int x = 1; x < plane.width; x += 3) {
            float away = hypotf((float)x - 100, (float)y - 90) / sigma;
            ck_assert_float_eq_tol(stele_plane_row(&plane, y)[x], peak * expf(-away * away / 2),
                                   0.04F * peak);
        }
    stele_plane_release(&plane);
}
END_TEST

START_TEST(shrinking_averages_stripes_and_keeps_a_ramp_in_place)
{
    stele_plane plane = stele_plane_new(90, 6);
    for (int y = 0; y < plane.height; y++)
        for (int x = 0; x < plane.width; x++)
            stele_plane_row(&plane, y)[x] = (float)x + (x % 2 ? 1.0F : -1.0F);
    stele_plane_replace(&plane, stele_plane_resize(&plane, 30, 2));
    for (int x = 1; x < 29; x++)
        ck_assert_float_eq_tol(plane.values[x], 3 * (float)x + 1, 0.12F);
    stele_plane_release(&plane);
}
END_TEST

static double plain_blur(const stele_plane *plane, int x, int y, double sigma)
{
    int reach = (int)(3.5 * sigma);
    double sum = 0, total = 0;
    for (int row = MAX(y - reach, 0); row <= MIN(y + reach, plane->height - 1); row++)
        for (int column = MAX(x - reach, 0); column <= MIN(x + reach, plane->width - 1); column++) {
            double weight = exp(-(pow(column - x, 2) + pow(row - y, 2)) / (2 * sigma * sigma));
            sum += weight * stele_plane_row(plane, row)[column];
            total += weight;
        }
    return sum / total;
}

/* Sizes fall on both sides of the filter's runs and bands, and of its reach. */
START_TEST(a_blur_equals_the_plain_one_up_to_the_edges)
{
    stele_random random = {(uint64_t)_i};
    stele_plane plane = stele_plane_new(1 + stele_random_below(&random, _i % 2 ? 150 : 12),
                                        1 + stele_random_below(&random, 36));
    for (size_t i = 0; i < stele_plane_area(&plane); i++)
        plane.values[i] = stele_random_uniform(&random);
    float sigma = 0.2F + 4 * stele_random_uniform(&random);
    stele_plane blurred = stele_plane_blur(&plane, sigma);
    double worst = 0;
    for (int y = 0; y < plane.height; y++)
        for (int x = 0; x < plane.width; x++)
            worst =
                MAX(worst, fabs(stele_plane_row(&blurred, y)[x] - plain_blur(&plane, x, y, sigma)));
    ck_assert_double_lt(worst, 1e-5);
    stele_plane_release(&blurred);
    stele_plane_release(&plane);
}
END_TEST

START_TEST(threads_do_not_change_a_filtered_plane)
{
    stele_random random = {(uint64_t)_i};
    stele_plane plane = stele_plane_new(1103, 977), results[2];
    for (size_t i = 0; i < stele_plane_area(&plane); i++)
        plane.values[i] = stele_random_uniform(&random);
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(1 + 2 * i);
        results[i] = stele_plane_blur(&plane, sigmas[_i]);
    }
    ck_assert_mem_eq(results[0].values, results[1].values,
                     stele_plane_area(&plane) * sizeof(float));
    stele_plane_release(&results[1]);
    stele_plane_release(&results[0]);
    stele_plane_release(&plane);
}
END_TEST

TESTS(plane)
{
    tcase_add_loop_test(tests, a_flat_plane_stays_flat_at_any_size, 0, 12);
    tcase_add_loop_test(tests, a_blurred_point_is_a_gaussian, 0, COUNT(sigmas));
    tcase_add_loop_test(tests, a_blur_equals_the_plain_one_up_to_the_edges, 0, 12);
    tcase_add_loop_test(tests, threads_do_not_change_a_filtered_plane, 0, COUNT(sigmas));
    tcase_add_test(tests, shrinking_averages_stripes_and_keeps_a_ramp_in_place);
}
