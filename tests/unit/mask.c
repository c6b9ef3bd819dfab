#include "engine/picture/mask.h"

#include <string.h>

#include "tests/support/pictures.h"
#include "tests/support/tests.h"

enum { WIDTH = 67, HEIGHT = 53 };

static const stele_box hole = {10, 14, 30, 12}, whole = {0, 0, WIDTH, HEIGHT};

static stele_box left_out;

static stele_status read_mask(stele_region **out, const char *path, int width, int height,
                              int dilate, stele_error *err)
{
    stele_picture *mask = NULL, picture = {.width = width, .height = height, .orientation = 1};
    stele_status status = stele_mask_open(&mask, &(stele_file){path, NULL}, "mask", &picture, err);
    if (!status) ck_assert_int_eq(stele_picture_decode(mask, NULL, err), STELE_OK);
    if (!status) status = stele_mask_region(out, &left_out, mask, width, height, dilate, err);
    stele_picture_close(mask);
    return status;
}

static void expect_box(const char *path, int width, int height, int dilate, stele_box box)
{
    stele_region *region = NULL;
    stele_error err = {0};
    ck_assert_msg(!read_mask(&region, path, width, height, dilate, &err), "%s", err.detail);
    stele_box bounds = stele_region_bounds(region);
    ck_assert_mem_eq(&bounds, &box, sizeof box);
    ck_assert_int_eq(region->area, box.width * box.height);
    ck_assert_int_eq(left_out.width, 0);
    stele_region_free(region);
}

static const struct {
    const char *name;
    int bands, full, intact[4], damaged[4];
} savings[] = {
    {"clean.png", 1, 255, {0}, {255}},
    {"zero-one.png", 1, 255, {0}, {1}},
    {"zero-one-deep.png", 1, 65535, {0}, {1}},
    {"deep.tif", 1, 65535, {0}, {65535}},
    {"one-bit.png[bitdepth=1]", 1, 255, {0}, {255}},
    {"one-bit.tif[bitdepth=1,miniswhite]", 1, 255, {0}, {255}},
    {"palette.png[palette]", 3, 255, {0, 0, 0}, {128, 0, 0}},
    {"lossy.jpg[Q=60]", 3, 255, {0, 0, 0}, {255, 255, 255}},
    {"lossy.webp", 3, 255, {0, 0, 0}, {255, 255, 255}},
    {"opaque.png", 4, 255, {0, 0, 0, 255}, {255, 255, 255, 255}},
    {"black-in-alpha.png", 4, 255, {0, 0, 0, 0}, {0, 0, 0, 255}},
    {"white-in-alpha.png", 2, 255, {255, 0}, {255, 255}},
    {"black-on-clear-white.png", 4, 255, {255, 255, 255, 0}, {0, 0, 0, 255}},
    {"faint-red-brush.png", 4, 255, {0, 0, 0, 0}, {255, 0, 0, 100}},
};

START_TEST(a_mask_means_the_same_however_it_is_saved)
{
    raster mask = raster_black(WIDTH, HEIGHT, savings[_i].bands, savings[_i].full);
    raster_fill(&mask, whole, savings[_i].intact);
    raster_fill(&mask, hole, savings[_i].damaged);
    expect_box(raster_save(&mask, savings[_i].name), WIDTH, HEIGHT, 0, hole);
}
END_TEST

START_TEST(a_soft_edge_is_cut_halfway)
{
    raster mask = raster_black(WIDTH, HEIGHT, 1, 255);
    raster_fill(&mask, (stele_box){9, 13, 32, 14}, (int[]){100});
    raster_fill(&mask, hole, (int[]){160});
    raster_fill(&mask, (stele_box){11, 15, 28, 10}, (int[]){255});
    expect_box(raster_save(&mask, "soft.png"), WIDTH, HEIGHT, 0, hole);
}
END_TEST

START_TEST(black_paint_beside_white_is_not_damage)
{
    raster mask = raster_black(WIDTH, HEIGHT, 2, 255);
    raster_fill(&mask, (stele_box){0, 0, 50, 40}, (int[]){0, 255});
    raster_fill(&mask, hole, (int[]){255, 255});
    expect_box(raster_save(&mask, "both.png"), WIDTH, HEIGHT, 0, hole);
}
END_TEST

START_TEST(plain_masks_mark_nothing_or_everything)
{
    raster mask = raster_black(WIDTH, HEIGHT, 1, 255), clear = raster_black(WIDTH, HEIGHT, 2, 255);
    expect_box(raster_save(&mask, "black.png"), WIDTH, HEIGHT, 3, (stele_box){0});
    raster_fill(&mask, whole, (int[]){255});
    expect_box(raster_save(&mask, "white.png"), WIDTH, HEIGHT, 0, whole);
    raster_fill(&clear, whole, (int[]){255, 0});
    expect_box(raster_save(&clear, "clear.png"), WIDTH, HEIGHT, 0, (stele_box){0});
}
END_TEST

START_TEST(a_mask_is_scaled_and_dilated)
{
    raster mask = raster_mask(WIDTH + 1, HEIGHT + 1, hole);
    const char *path = raster_save(&mask, "mask.png");
    expect_box(path, 136, 108, 0, (stele_box){20, 28, 60, 24});
    expect_box(path, 34, 27, 0, (stele_box){5, 7, 15, 6});
    expect_box(path, 34, 27, 6, (stele_box){0, 1, 26, 18});
}
END_TEST

START_TEST(a_thin_mark_survives_shrinking)
{
    raster mask = raster_mask(80, 60, (stele_box){8, 20 + _i, 40, 1});
    expect_box(raster_save(&mask, "mask.png"), 20, 15, 0, (stele_box){2, 5, 10, 1});
}
END_TEST

START_TEST(marks_too_faint_to_count_are_pointed_out)
{
    raster mask = raster_mask(WIDTH, HEIGHT, hole);
    raster_fill(&mask, (stele_box){40, 40, 12, 6}, (int[]){_i ? 120 : 1});
    stele_region *region = NULL;
    stele_error err = {0};
    ck_assert(!read_mask(&region, raster_save(&mask, "two.png"), WIDTH, HEIGHT, 0, &err));
    ck_assert(left_out.x == 40 && left_out.y == 40 && left_out.height == 6);
    stele_region_free(region);
}
END_TEST

START_TEST(wrong_masks_are_refused)
{
    stele_region *region = NULL;
    stele_error err = {0};
    raster white = raster_mask(WIDTH, HEIGHT, whole);
    raster photograph = raster_stone(WIDTH, HEIGHT, 12, (int[]){170, 150, 120}, 1);
    const char *path = raster_save(&white, "white.png");

    ck_assert_int_eq(read_mask(&region, path, HEIGHT, WIDTH, 0, &err), STELE_ERR_INPUT);
    ck_assert(strstr(err.detail, "67 x 53") && strstr(err.detail, "53 x 67"));
    ck_assert_int_eq(read_mask(&region, path, 6700, 5300, 0, &err), STELE_ERR_LIMIT);
    path = raster_save(&photograph, "photograph.png");
    ck_assert_int_eq(read_mask(&region, path, WIDTH, HEIGHT, 0, &err), STELE_ERR_INPUT);
    ck_assert(strstr(err.detail, "photograph"));
}
END_TEST

TESTS(mask)
{
    tcase_add_loop_test(tests, a_mask_means_the_same_however_it_is_saved, 0, COUNT(savings));
    tcase_add_test(tests, a_soft_edge_is_cut_halfway);
    tcase_add_test(tests, black_paint_beside_white_is_not_damage);
    tcase_add_test(tests, plain_masks_mark_nothing_or_everything);
    tcase_add_test(tests, a_mask_is_scaled_and_dilated);
    tcase_add_loop_test(tests, a_thin_mark_survives_shrinking, 0, 4);
    tcase_add_loop_test(tests, marks_too_faint_to_count_are_pointed_out, 0, 2);
    tcase_add_test(tests, wrong_masks_are_refused);
}
