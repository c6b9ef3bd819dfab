#include "engine/image/window.h"

#include <stdlib.h>

#include "engine/random.h"
#include "tests/support/tests.h"

static float plain_mean(const stele_plane *plane, int x, int y, int across, int down)
{
    float sum = 0;
    for (int row = 0; row < plane->height; row++)
        for (int column = 0; column < plane->width; column++)
            if (abs(column - x) <= across && abs(row - y) <= down)
                sum += stele_plane_row(plane, row)[column];
    return sum / ((2 * across + 1) * (2 * down + 1));
}

START_TEST(a_sliding_mean_equals_the_plain_one)
{
    stele_random random = {(uint64_t)_i};
    int width = 1 + stele_random_below(&random, 12), height = 1 + stele_random_below(&random, 12);
    int across = stele_random_below(&random, 8), down = stele_random_below(&random, 8);
    stele_plane plane = stele_plane_new(width, height);
    for (size_t i = 0; i < stele_plane_area(&plane); i++)
        plane.values[i] = stele_random_normal(&random);
    stele_plane mean = stele_window_mean(&plane, across, down);
    stele_plane above = stele_window_above(&plane, across, down, 0);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float want = plain_mean(&plane, x, y, across, down);
            ck_assert_float_eq_tol(stele_plane_row(&mean, y)[x], want, 1e-5F);
            ck_assert_float_eq(stele_plane_row(&above, y)[x], want > 0);
        }
    stele_plane_release(&above);
    stele_plane_release(&mean);
    stele_plane_release(&plane);
}
END_TEST

TESTS(window)
{
    tcase_add_loop_test(tests, a_sliding_mean_equals_the_plain_one, 0, 12);
}
