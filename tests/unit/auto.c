/* The pictures that `auto` and `surface` make of drawn lettering. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vips/vips.h>

#include "engine/image/boxes.h"
#include "engine/quantile.h"
#include "engine/random.h"
#include "tests/support/scratch.h"
#include "tests/support/slab.h"
#include "tests/support/tests.h"

/* Of the red band, over a box. */
static double covariance(const raster *a, const raster *b, stele_box box)
{
    double mean_a = raster_mean(a, box, 0), mean_b = raster_mean(b, box, 0), sum = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            sum += (*raster_at(a, x, y) - mean_a) * (*raster_at(b, x, y) - mean_b);
    return sum / stele_box_area(box);
}

static double likeness(const raster *a, const raster *b, stele_box box)
{
    return covariance(a, b, box) / sqrt(covariance(a, a, box) * covariance(b, b, box));
}

/* The median size of the discrete Laplacian. */
static double grain(const raster *picture, stele_box box)
{
    float *sizes = keep(g_new(float, (size_t)stele_box_area(box)));
    size_t count = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            sizes[count++] =
                (float)abs(4 * *raster_at(picture, x, y) - *raster_at(picture, x - 1, y) -
                           *raster_at(picture, x + 1, y) - *raster_at(picture, x, y - 1) -
                           *raster_at(picture, x, y + 1));
    return stele_median(sizes, count, 0);
}

START_TEST(a_reading_brings_its_letters_back_with_or_without_boxes_or_brackets)
{
    slab stone = slab_chipped();
    stone.job.transcription = slab_reading(_i & 1 ? "fratri" : "f[rat]ri");
    if (_i & 2) stone.job.letters = slab_boxes();
    outcome result = restore(stone.job);
    raster restored = raster_load(result.picture);
    ck_assert_str_eq(report_letters(result.report, "supplied"), "RAT");
    ck_assert_double_gt(likeness(&restored, &stone.truth, stone.chip), 0.4);
    ck_assert_int_eq(raster_changes_outside(&stone.truth, &restored, stone.chip), 0);
    if (_i == 0) ck_assert(same_bytes(result.picture, restore(stone.job).picture));
}
END_TEST

START_TEST(without_a_reading_a_chip_is_blank_with_the_stones_tone_and_grain)
{
    slab stone = slab_chipped();
    if (_i) {
        stone.job.options = "method=surface layer_weights=1,1,0,0,0";
        stone.job.transcription = slab_reading("f[rat]ri");
    }
    outcome result = restore(stone.job);
    raster restored = raster_load(result.picture);
    stele_box chip = stone.chip;
    ck_assert_double_lt(covariance(&restored, &restored, chip),
                        0.3 * covariance(&stone.truth, &stone.truth, chip));
    ck_assert_double_eq_tol(grain(&restored, chip) / grain(&stone.truth, chip), 1, 0.35);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(raster_mean(&restored, chip, c), raster_mean(&stone.truth, chip, c),
                                8);
    ck_assert_int_eq(report_warns(result.report, "input_unused"), _i);
}
END_TEST

START_TEST(another_stones_reading_draws_nothing)
{
    static const char other[] = "Imp Traiano\nmiles le[ion]is tertiae\nvoto solvto\nfieri ivssit";
    slab stone = slab_chipped();
    outcome unread = restore(stone.job);
    stone.job.transcription = scratch_write("other.txt", other, strlen(other));
    if (_i) stone.job.letters = slab_boxes();
    outcome result = restore(stone.job);
    ck_assert(same_bytes(result.picture, unread.picture));
    ck_assert(report_warns(result.report, "reading_misfit"));
}
END_TEST

START_TEST(an_erasure_stays_blank_although_its_letters_show)
{
    slab stone = slab_chipped();
    stone.job.image = raster_save(&stone.truth, "whole.png");
    stone.job.options = "method=auto layer_weights=1,1,0,0,0 damage=worn";
    outcome unread = restore(stone.job);
    raster mended = raster_load(unread.picture);
    ck_assert_double_gt(likeness(&mended, &stone.truth, stone.chip), 0.5);
    ck_assert(report_warns(unread.report, "traces_unread"));

    stone.job.transcription = slab_reading("f[[rat]]ri");
    raster kept = raster_load(restore(stone.job).picture);
    ck_assert_double_lt(likeness(&kept, &stone.truth, stone.chip), 0.25);
}
END_TEST

START_TEST(a_hole_that_the_reading_does_not_fill_is_no_vacat)
{
    slab stone = slab_chipped();
    stone.job.transcription = slab_reading(_i ? "f vacat ri" : "fri");
    stone.job.letters = slab_boxes();
    ck_assert_int_eq(report_warns(restore(stone.job).report, "writing_lost"), !_i);
}
END_TEST

START_TEST(the_texture_pass_changes_nothing_as_coarse_as_a_stroke)
{
    slab stone = slab_chipped();
    stone.job.options = "method=auto layer_weights=1,1,1,0,0 iterations=0";
    raster before = raster_load(restore(stone.job).picture);
    stone.job.options = "method=auto layer_weights=1,1,1,0,0 iterations=40";
    raster after = raster_load(restore(stone.job).picture);
    ck_assert_int_gt(raster_changes_outside(&before, &after, (stele_box){0}), 0);
    int side = SLAB_LETTER_HEIGHT / 6;
    for (int y = 0; y + side <= stone.chip.height; y += side)
        for (int x = 0; x + side <= stone.chip.width; x += side) {
            stele_box box = {stone.chip.x + x, stone.chip.y + y, side, side};
            ck_assert_double_eq_tol(raster_mean(&after, box, 0), raster_mean(&before, box, 0), 2);
        }
}
END_TEST

/* The slab's right end is broken off against a black backdrop, and the mask covers some of that. */
START_TEST(new_stone_past_a_broken_edge_is_as_bright_as_the_old)
{
    slab stone = slab_chipped();
    raster broken = raster_load(stone.job.image);
    int width = broken.width, height = broken.height, edge = width * 2 / 3;
    stele_box lost = {edge, height / 3, 40, height / 3};
    for (int i = 0; i < 3 * width * height; i++)
        broken.samples[i] = i / 3 % width < edge ? stone.truth.samples[i] : 5;
    raster mask = raster_mask(width, height, lost);
    raster face = raster_mask(width, height, (stele_box){0, 0, edge, height});
    restoration job = {raster_save(&broken, "broken.png"), raster_save(&mask, "lost.png"),
                       .options = _i & 1 ? "method=mesa layer_weights=1,0,0,0,0 init=noise"
                                         : stone.job.options};
    if (_i & 2) job.face = raster_save(&face, "face.png");
    outcome result = restore(job);
    raster restored = raster_load(result.picture);
    stele_box beside = {edge - lost.width, lost.y, lost.width, lost.height};
    ck_assert_double_eq_tol(raster_mean(&restored, lost, 0), raster_mean(&broken, beside, 0), 20);
    ck_assert_int_eq(json_is_true(report_at(result.report, "face.given")), job.face != NULL);
}
END_TEST

START_TEST(a_face_that_leaves_out_the_damage_needs_review)
{
    slab stone = slab_chipped();
    int width = stone.truth.width, height = stone.truth.height;
    int top = _i ? stone.chip.y + 2 * stone.chip.height : 0;
    raster face = raster_mask(width, height, (stele_box){0, top, width, height - top});
    raster_fill(&face, stone.chip, (int[]){0, 0, 0});
    stone.job.face = raster_save(&face, "face.png");
    outcome result = restore(stone.job);
    ck_assert_int_eq(report_warns(result.report, "damage_off_face"), _i);
    ck_assert(json_is_true(report_at(result.report, "needs_review")));
}
END_TEST

START_TEST(a_scratch_across_the_backdrop_gains_no_grain)
{
    slab stone = slab_chipped();
    raster picture = stone.truth;
    int edge = picture.width * 2 / 3;
    raster_fill(&picture, (stele_box){edge, 0, picture.width - edge, picture.height},
                (int[]){20, 20, 60});
    stele_box scratch = {edge - 60, 100, 150, 5}, beyond = {edge + 30, 100, 55, 5};
    raster_fill(&picture, scratch, (int[]){255, 255, 255});
    raster mask = raster_mask(picture.width, picture.height, scratch);
    stone.job.image = raster_save(&picture, "print.png");
    stone.job.mask = raster_save(&mask, "scratch.png");
    raster restored = raster_load(restore(stone.job).picture);
    ck_assert_double_le(grain(&restored, beyond), 4);
    ck_assert_double_eq_tol(raster_mean(&restored, beyond, 0), 20, 8);
}
END_TEST

/* The slab enlarged to 10 megapixels, with more damage than the network is given. */
START_TEST(a_vast_picture_is_reduced_and_keeps_its_own_grain)
{
    enum { ZOOM = 9 };
    slab stone = slab_chipped();
    VipsImage *small = raster_image(&stone.truth), *large = NULL;
    ck_assert(!vips_resize(small, &large, ZOOM, NULL));
    g_object_unref(small);
    raster picture = raster_load(image_save(large, "vast.v"));
    stele_random random = {1};
    for (int i = 0, noise = 0; i < 3 * picture.width * picture.height; i++) {
        if (i % 3 == 0) noise = (int)(10 * stele_random_uniform(&random));
        picture.samples[i] += noise;
    }
    stele_box hole = {2700, 600, 1200, 360};
    raster mask =
        raster_mask(picture.width / 3, picture.height / 3, (stele_box){900, 200, 400, 120});
    restoration job = {raster_save(&picture, "vast.tif"), raster_save(&mask, "hole.png"),
                       .options = "method=surface layer_weights=1,0,0,0,0 iterations=1"};
    raster restored = raster_load(restore(job).picture);
    ck_assert_int_eq(raster_changes_outside(&picture, &restored, hole), 0);
    ck_assert_double_eq_tol(raster_mean(&restored, hole, 0), raster_mean(&picture, hole, 0), 8);
    ck_assert_double_eq_tol(grain(&restored, hole) / grain(&picture, hole), 1, 0.2);
}
END_TEST

/* Each row is the picture's size, and then the damage. */
static const struct {
    int width, height;
    stele_box damage;
} odd[] = {
    {2, 1, {0, 0, 1, 1}},     {1, 40, {0, 20, 1, 1}},   {5, 5, {2, 2, 1, 1}},
    {60, 50, {0, 0, 60, 50}}, {60, 50, {0, 0, 60, 49}}, {60, 50, {0}},
};

START_TEST(odd_pictures_and_masks_are_restored)
{
    raster picture = raster_random(odd[_i].width, odd[_i].height, 3, 255, 1);
    raster mask = raster_mask(picture.width, picture.height, odd[_i].damage);
    const char *path = raster_save(&picture, "odd.png");
    outcome result = restore((restoration){path,
                                           raster_save(&mask, "mask.png"),
                                           {path},
                                           "method=auto",
                                           .transcription = slab_reading("f[rat]ri")});
    raster restored = raster_load(result.picture);
    ck_assert_int_eq(raster_changes_outside(&picture, &restored, odd[_i].damage), 0);
    ck_assert_str_eq(report_letters(result.report, "supplied"), "");
    ck_assert(report_warns(result.report, "reading_misfit"));
}
END_TEST

static bool run_until(void *stage, const stele_progress *progress)
{
    return strcmp(progress->stage, stage) != 0;
}

static const char *const stages[] = {"aligning", "graining", "optimizing"};

START_TEST(a_cancelled_job_leaves_no_file)
{
    slab stone = slab_chipped();
    stone.job.transcription = slab_reading("f[rat]ri");
    stone.job.letters = slab_boxes();
    stone.job.watch = &(stele_watch){run_until, (void *)stages[_i]};
    outcome result = restore_or_fail(stone.job);
    ck_assert_int_eq(result.err.status, STELE_ERR_CANCELLED);
    ck_assert(!g_file_test(result.picture, G_FILE_TEST_EXISTS));
}
END_TEST

TESTS(auto)
{
    tcase_add_loop_test(tests, a_reading_brings_its_letters_back_with_or_without_boxes_or_brackets,
                        0, SLOW(4));
    tcase_add_loop_test(tests, without_a_reading_a_chip_is_blank_with_the_stones_tone_and_grain, 0,
                        SLOW(2));
    tcase_add_loop_test(tests, another_stones_reading_draws_nothing, 0, SLOW(2));
    tcase_add_test(tests, an_erasure_stays_blank_although_its_letters_show);
    tcase_add_loop_test(tests, a_hole_that_the_reading_does_not_fill_is_no_vacat, 0, SLOW(2));
    tcase_add_test(tests, the_texture_pass_changes_nothing_as_coarse_as_a_stroke);
    tcase_add_loop_test(tests, new_stone_past_a_broken_edge_is_as_bright_as_the_old, 0, SLOW(4));
    tcase_add_loop_test(tests, a_face_that_leaves_out_the_damage_needs_review, 0, SLOW(2));
    tcase_add_test(tests, a_scratch_across_the_backdrop_gains_no_grain);
    if (!SANITIZED) tcase_add_test(tests, a_vast_picture_is_reduced_and_keeps_its_own_grain);
    tcase_add_loop_test(tests, odd_pictures_and_masks_are_restored, 0, COUNT(odd));
    tcase_add_loop_test(tests, a_cancelled_job_leaves_no_file, 0, SLOW(COUNT(stages)));
}
