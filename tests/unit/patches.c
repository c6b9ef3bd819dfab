#include "engine/image/patches.h"

#include <glib.h>
#include <string.h>

#include "engine/image/walk.h"
#include "engine/random.h"
#include "tests/support/tests.h"

enum { WIDTH = 41, HEIGHT = 29, AREA = WIDTH * HEIGHT };

static stele_region *scatter(bool grid[HEIGHT][WIDTH], int seed, float density)
{
    stele_random random = {(uint64_t)seed};
    stele_region *region = stele_region_new();
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            grid[y][x] = stele_random_uniform(&random) < density;
            if (grid[y][x]) ck_assert(stele_region_add(region, y, x, x + 1));
        }
    return region;
}

/* Clears the patch that holds (x, y) by flooding it, and returns its box. */
static stele_box flood(bool grid[HEIGHT][WIDTH], int x, int y)
{
    int waiting[AREA] = {y * WIDTH + x}, count = 1, left = x, right = x, top = y, bottom = y;
    grid[y][x] = false;
    while (count > 0) {
        int place = waiting[--count];
        for (int i = 0; i < 9; i++) {
            x = place % WIDTH + i % 3 - 1;
            y = place / WIDTH + i / 3 - 1;
            if (x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT || !grid[y][x]) continue;
            grid[y][x] = false;
            waiting[count++] = y * WIDTH + x;
            left = MIN(left, x), right = MAX(right, x), bottom = MAX(bottom, y);
        }
    }
    return (stele_box){left, top, right + 1 - left, bottom + 1 - top};
}

START_TEST(patches_agree_with_flooding)
{
    bool grid[HEIGHT][WIDTH];
    stele_region *region = scatter(grid, _i, 0.06F * (float)_i);
    stele_box boxes[AREA];
    int count = stele_patches_find(boxes, AREA, region), flooded = 0;
    for (int place = 0; place < AREA; place++) {
        if (!grid[place / WIDTH][place % WIDTH]) continue;
        stele_box box = flood(grid, place % WIDTH, place / WIDTH);
        ck_assert_mem_eq(&boxes[flooded++], &box, sizeof box);
    }
    ck_assert_int_eq(count, flooded);
    stele_region_free(region);
}
END_TEST

START_TEST(too_many_patches_share_boxes_that_cover_them)
{
    bool grid[HEIGHT][WIDTH];
    stele_region *region = scatter(grid, _i, 0.02F);
    stele_box boxes[6];
    int count = stele_patches_find(boxes, COUNT(boxes), region);
    ck_assert_int_le(count, COUNT(boxes));
    for (int i = 0; i < count; i++)
        for (stele_walk walk = stele_walk_start(region, boxes[i]); stele_walk_next(&walk);)
            memset(&grid[walk.run.y][walk.run.x0], 0, (size_t)(walk.run.x1 - walk.run.x0));
    ck_assert_ptr_null(memchr(grid, true, sizeof grid));
    stele_region_free(region);
}
END_TEST

START_TEST(the_core_is_what_lies_deep_inside)
{
    stele_region *region = stele_region_box((stele_box){5, 5, 20, 7});
    stele_region *core = stele_patches_core(region, 3, WIDTH, HEIGHT);
    stele_box bounds = stele_region_bounds(core), expected = {8, 8, 14, 1};
    ck_assert_mem_eq(&bounds, &expected, sizeof bounds);
    stele_region_free(core);
    stele_region_free(region);
}
END_TEST

START_TEST(a_sample_is_about_the_size_asked_for_and_from_all_over)
{
    stele_region *all = stele_region_box((stele_box){7, 3, 1000, 800});
    stele_region *sample = stele_patches_sample(all, 80000, 32);
    stele_region *corner = stele_region_clip(sample, (stele_box){507, 403, 500, 400});
    stele_region *half = stele_patches_scale(all, 0.5);
    ck_assert_double_eq_tol(sample->area, 80000, 4000);
    ck_assert_double_eq_tol(corner->area, 20000, 4000);
    ck_assert_double_eq_tol(half->area, 500 * 400, 900);
    stele_region_free(half);
    stele_region_free(corner);
    stele_region_free(sample);
    stele_region_free(all);
}
END_TEST

TESTS(patches)
{
    tcase_add_test(tests, a_sample_is_about_the_size_asked_for_and_from_all_over);
    tcase_add_loop_test(tests, patches_agree_with_flooding, 0, 10);
    tcase_add_loop_test(tests, too_many_patches_share_boxes_that_cover_them, 0, 4);
    tcase_add_test(tests, the_core_is_what_lies_deep_inside);
}
