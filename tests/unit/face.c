#include "engine/object/face.h"

#include <math.h>

#include "engine/image/boxes.h"
#include "engine/random.h"
#include "tests/support/pictures.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 640, HEIGHT = 480, LETTER = 32 };
static const int GREY[] = {160, 160, 160}, PAPYRUS[] = {165, 135, 95}, WHITE[] = {250, 250, 240};
static const stele_box ALL = {0, 0, WIDTH, HEIGHT}, NO_DAMAGE = {0};

/* Blank, with the same grain as the written stone. */
static void cover(const raster *picture, stele_box box, const int rgb[3], int grain)
{
    stele_random random = {1};
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            int shade = stele_random_below(&random, 2 * grain + 1) - grain;
            for (int c = 0; c < 3; c++)
                raster_at(picture, x, y)[c] = CLAMP(rgb[c] + shade, 0, 255);
        }
}

static void dim(const raster *picture, stele_box box, double light)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int i = 0; i < 3 * box.width; i++)
            raster_at(picture, box.x, y)[i] = (int)(raster_at(picture, box.x, y)[i] * light);
}

static stele_plane face_of(const raster *picture, stele_box damage, float letter_height)
{
    stele_error err;
    stele_overview overview;
    stele_picture *file = NULL;
    stele_region *region = stele_region_box(damage);
    stele_file saved = {raster_save(picture, "picture.png"), "picture.png"};
    ck_assert(!stele_picture_open(&file, &saved, "image", &err));
    ck_assert(!stele_picture_decode(file, NULL, &err));
    ck_assert(!stele_overview_read(&overview, file, region, NULL, &err));
    stele_plane face = stele_face_find(&overview, letter_height);
    ck_assert_ptr_nonnull(keep(face.values));
    stele_overview_release(&overview);
    stele_region_free(region);
    stele_picture_close(file);
    return face;
}

/* The share that is face, away from the box's rim. */
static float share(const stele_plane *face, stele_box box)
{
    return stele_plane_mean_in(face, stele_box_grow(box, -LETTER / 4));
}

static const struct {
    int rgb[3], grain;
} backdrops[] = {{{5, 5, 5}, 2},
                 {{250, 250, 250}, 0},
                 {{110, 110, 110}, 2},
                 {{130, 165, 190}, 8},
                 {{60, 60, 60}, 40}};

START_TEST(a_backdrop_is_no_face)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, GREY, _i);
    stele_box right = {400, 0, 240, HEIGHT}, below = {0, 384, WIDTH, 96};
    cover(&picture, right, backdrops[_i].rgb, backdrops[_i].grain);
    cover(&picture, below, backdrops[_i].rgb, backdrops[_i].grain);
    stele_plane face = face_of(&picture, NO_DAMAGE, LETTER);
    ck_assert_float_gt(share(&face, (stele_box){0, 0, 400, 384}), 0.99F);
    ck_assert_float_lt(share(&face, right), 0.02F);
    ck_assert_float_lt(share(&face, below), 0.02F);
}
END_TEST

START_TEST(stains_shadows_margins_and_uneven_light_are_face)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, GREY, _i);
    cover(&picture, (stele_box){0, 0, WIDTH, 96}, GREY, 8);
    dim(&picture, (stele_box){100, 150, 90, 70}, 0.7);
    dim(&picture, (stele_box){0, 330, WIDTH, 150}, 0.7);
    for (int x = 0; x < WIDTH; x++)
        dim(&picture, (stele_box){x, 0, 1, HEIGHT}, 1 - 0.4 * x / WIDTH);
    stele_plane face = face_of(&picture, NO_DAMAGE, LETTER);
    ck_assert_float_gt(share(&face, ALL), 0.98F);
}
END_TEST

/* A masked crack parts the stone from what is either infill of its colour or more of itself. */
START_TEST(past_a_crack_only_writing_is_face)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, GREY, 0);
    stele_box past = {0, 300, WIDTH, 180};
    if (!_i) cover(&picture, past, GREY, 4);
    stele_plane face = face_of(&picture, (stele_box){0, 288, WIDTH, 12}, LETTER);
    ck_assert_float_gt(share(&face, (stele_box){0, 0, WIDTH, 300}), 0.99F);
    ck_assert_float_eq_tol(share(&face, past), _i, 0.02F);
}
END_TEST

START_TEST(a_neighbour_is_face_only_if_it_is_masked)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, GREY, 0);
    stele_box neighbour = {480, 0, 160, HEIGHT};
    cover(&picture, (stele_box){416, 0, 64, HEIGHT}, (int[]){10, 10, 10}, 2);
    dim(&picture, neighbour, 0.75);
    stele_plane face = face_of(&picture, (stele_box){_i ? 540 : 200, 200, 40, 40}, LETTER);
    ck_assert_float_gt(share(&face, (stele_box){0, 0, 416, HEIGHT}), 0.99F);
    ck_assert_float_eq_tol(share(&face, neighbour), _i, 0.02F);
}
END_TEST

START_TEST(holes_in_papyrus_are_no_face)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, PAPYRUS, 0);
    stele_box holes[] = {{100, 100, 60, 50}, {300, 50, 5, 200}, {450, 300, 9, 9}};
    for (int i = 0; i < COUNT(holes); i++)
        cover(&picture, holes[i], WHITE, 2);
    stele_plane face = face_of(&picture, NO_DAMAGE, LETTER);
    for (int i = 0; i < COUNT(holes); i++)
        ck_assert_float_lt(stele_plane_mean_in(&face, holes[i]), 0.05F);
    ck_assert_float_gt(share(&face, ALL), 0.96F);
}
END_TEST

START_TEST(white_letters_are_no_holes)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, PAPYRUS, 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (*raster_at(&picture, x, y) < PAPYRUS[0] - 25)
                raster_fill(&picture, (stele_box){x, y, 1, 1}, WHITE);
    stele_plane face = face_of(&picture, NO_DAMAGE, LETTER);
    ck_assert_float_gt(share(&face, ALL), 0.99F);
}
END_TEST

START_TEST(a_blank_picture_is_all_face)
{
    raster picture = raster_black(WIDTH, HEIGHT, 3, 255);
    cover(&picture, ALL, GREY, 8 * _i);
    stele_plane face = face_of(&picture, NO_DAMAGE, LETTER);
    ck_assert_float_eq(stele_plane_mean_in(&face, ALL), 1);
}
END_TEST

START_TEST(any_picture_has_some_sound_face)
{
    stele_random random = {_i};
    int width = 2 + stele_random_below(&random, 1 << (_i % 8));
    int height = 1 + stele_random_below(&random, 1 << (_i / 5));
    raster picture = _i % 2 ? raster_random(width, height, 3, 255, _i)
                            : raster_stone(width, height, 8, PAPYRUS, _i);
    stele_box damage = {0, 0, stele_random_below(&random, width), height};
    stele_plane face = face_of(&picture, damage, exp2f(2 + 7 * stele_random_uniform(&random)));
    for (size_t i = 0; i < stele_plane_area(&face); i++)
        ck_assert(face.values[i] == 1 || (face.values[i] == 0 && (int)i % width >= damage.width));
    ck_assert_float_gt(stele_plane_mean_in(&face, (stele_box){damage.width, 0, width, height}), 0);
}
END_TEST

TESTS(face)
{
    tcase_add_loop_test(tests, a_backdrop_is_no_face, 0, COUNT(backdrops));
    tcase_add_loop_test(tests, stains_shadows_margins_and_uneven_light_are_face, 0, 3);
    tcase_add_loop_test(tests, past_a_crack_only_writing_is_face, 0, 2);
    tcase_add_loop_test(tests, a_neighbour_is_face_only_if_it_is_masked, 0, 2);
    tcase_add_test(tests, holes_in_papyrus_are_no_face);
    tcase_add_test(tests, white_letters_are_no_holes);
    tcase_add_loop_test(tests, a_blank_picture_is_all_face, 0, 2);
    tcase_add_loop_test(tests, any_picture_has_some_sound_face, 0, 40);
}
