#include "engine/picture/lighting.h"

#include "tests/support/pictures.h"
#include "tests/support/tests.h"

enum { WIDTH = 240, HEIGHT = 180 };

/* Red grows to the right and green downward, and the hole is black. */
static stele_lighting measure_ramp(stele_box hole, float sigma)
{
    raster ramp = raster_black(WIDTH, HEIGHT, 3, 255);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            raster_fill(&ramp, (stele_box){x, y, 1, 1}, (int[]){x, y, 200});
    raster_fill(&ramp, hole, (int[]){0, 0, 0});

    stele_file file = {raster_save(&ramp, "ramp.png"), NULL};
    stele_region *damage = stele_region_box(hole);
    stele_picture *picture = NULL;
    stele_overview overview = {0};
    stele_lighting lighting = {0};
    stele_error err = {0};
    ck_assert(!stele_picture_open(&picture, &file, "image", &err) &&
              !stele_picture_decode(picture, NULL, &err) &&
              !stele_overview_read(&overview, picture, damage, NULL, &err) &&
              !stele_lighting_measure(&lighting, &overview, sigma, &err));
    stele_overview_release(&overview);
    stele_picture_close(picture);
    stele_region_free(damage);
    return lighting;
}

START_TEST(lighting_follows_a_ramp_under_a_scratch)
{
    stele_lighting lighting = measure_ramp((stele_box){40, 88, 160, 4}, 10);
    float row[WIDTH][3] = {{0}};
    stele_lighting_add(&lighting, 255, 90, 0, WIDTH, &row[0][0]);
    for (int x = 40; x < 200; x++) {
        ck_assert_float_eq_tol(row[x][0], x, 1);
        ck_assert_float_eq_tol(row[x][1], 90, 1);
        ck_assert_float_eq_tol(row[x][2], 200, 0.01);
    }
    stele_lighting_release(&lighting);
}
END_TEST

START_TEST(lighting_crosses_a_wide_hole_without_a_step)
{
    stele_lighting lighting = measure_ramp((stele_box){30, 20, 180, 140}, 4);
    float row[WIDTH][3] = {{0}};
    stele_lighting_add(&lighting, 255, 90, 0, WIDTH, &row[0][0]);
    for (int x = 1; x < WIDTH; x++) {
        ck_assert_float_eq_tol(row[x][0], x, 10);
        ck_assert_float_eq_tol(row[x][0], row[x - 1][0], 3);
        ck_assert_float_eq_tol(row[x][2], 200, 0.01);
    }
    stele_lighting_release(&lighting);
}
END_TEST

TESTS(lighting)
{
    tcase_add_test(tests, lighting_follows_a_ramp_under_a_scratch);
    tcase_add_test(tests, lighting_crosses_a_wide_hole_without_a_step);
}
