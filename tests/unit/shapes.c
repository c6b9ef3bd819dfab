/* The detector's geometry, against brute force on seeded inputs. */
#include "engine/detect/trails.h"
#include "engine/random.h"
#include "tests/support/tests.h"

static stele_plane scatter(int seed, double share)
{
    stele_random random = {(uint64_t)seed};
    stele_plane shape = stele_plane_new(7 + 3 * seed, 23 - 2 * seed);
    for (size_t i = 0; i < stele_plane_area(&shape); i++)
        shape.values[i] = stele_random_uniform(&random) < share;
    return shape;
}

/* To the nearest pixel of the other kind; all past the edge is outside. */
static float true_depth(const stele_plane *shape, int x, int y)
{
    bool inside = stele_plane_row(shape, y)[x] > 0;
    float nearest = INFINITY;
    for (int row = -1; row <= shape->height; row++)
        for (int column = -1; column <= shape->width; column++)
            if ((stele_plane_mean_in(shape, (stele_box){column, row, 1, 1}) > 0) != inside)
                nearest = fminf(nearest, hypotf((float)(column - x), (float)(row - y)));
    return inside ? nearest : -nearest;
}

START_TEST(depths_are_within_a_twelfth_of_the_distance)
{
    g_auto(stele_plane) shape = scatter(_i, _i % 2 ? 0.95 : 0.05);
    g_auto(stele_plane) depths = stele_shape_depths(&shape);
    for (int y = 0; y < shape.height; y++)
        for (int x = 0; x < shape.width; x++) {
            float want = true_depth(&shape, x, y);
            ck_assert_float_eq_tol(stele_plane_row(&depths, y)[x], want, fabsf(want) / 12);
        }
}
END_TEST

START_TEST(opening_only_takes_and_filling_only_adds)
{
    g_auto(stele_plane) shape = scatter(_i, 0.8);
    g_auto(stele_plane) opened = stele_plane_copy(&shape), filled = stele_plane_copy(&shape);
    stele_shape_open(&opened, 1.5F);
    stele_shape_fill(&filled);
    for (size_t i = 0; i < stele_plane_area(&shape); i++)
        ck_assert(opened.values[i] <= shape.values[i] && shape.values[i] <= filled.values[i]);
    stele_box all = stele_plane_box(&shape);
    ck_assert_float_lt(stele_plane_mean_in(&opened, all), stele_plane_mean_in(&shape, all));
    ck_assert_float_gt(stele_plane_mean_in(&filled, all), stele_plane_mean_in(&shape, all));
}
END_TEST

START_TEST(a_trail_follows_a_curve_from_end_to_end)
{
    enum { TOP = 10, ROWS = 60 };
    stele_plane gains[STELE_HEADINGS];
    float middles[ROWS];
    for (int y = 0; y < ROWS; y++)
        middles[y] = 40 + (float)(5 * _i) * sinf((float)y / 20);
    for (int h = 0; h < STELE_HEADINGS; h++) {
        gains[h] = stele_plane_new(80, 80);
        for (int y = 0; y < 80; y++)
            for (int x = 0; x < 80; x++) {
                bool on = y >= TOP && y < TOP + ROWS && fabsf((float)x - middles[y - TOP]) < 1.5F;
                stele_plane_row(&gains[h], y)[x] = on ? 1 : -2;
            }
    }
    g_autoptr(GPtrArray) trails = stele_trails_find(gains, 0.5F, 20);
    for (int h = 0; h < STELE_HEADINGS; h++)
        stele_plane_release(&gains[h]);
    ck_assert_uint_eq(trails->len, 1);
    const stele_trail *trail = trails->pdata[0];
    ck_assert_int_eq(trail->top, TOP);
    ck_assert_int_eq(trail->count, ROWS);
    for (int y = 0; y < ROWS; y++)
        ck_assert_float_eq_tol((float)trail->steps[y].x, middles[y], 1.5F);
}
END_TEST

TESTS(shapes)
{
    tcase_add_loop_test(tests, depths_are_within_a_twelfth_of_the_distance, 0, 6);
    tcase_add_loop_test(tests, opening_only_takes_and_filling_only_adds, 0, 4);
    tcase_add_loop_test(tests, a_trail_follows_a_curve_from_end_to_end, 0, 4);
}
