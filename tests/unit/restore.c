/* The pipeline's behaviour. Seeded weights show it as well as trained ones would. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 120, HEIGHT = 96, LETTER = 16 };

static const stele_box hole = {40, 30, 36, 24};
static const int warm[] = {200, 160, 110}, cool[] = {90, 130, 190}, grey[] = {150, 150, 150};

static const char *save_stone(const char *name, const int *rgb, uint64_t seed)
{
    raster stone = raster_stone(WIDTH, HEIGHT, LETTER, rgb, seed);
    return raster_save(&stone, name);
}

/* A stone with a black hole, and an exemplar of another colour. */
static restoration damaged(const int *rgb, const char *options)
{
    raster stone = raster_stone(WIDTH, HEIGHT, LETTER, rgb, 1);
    raster mask = raster_mask(WIDTH, HEIGHT, hole);
    raster_fill(&stone, hole, (int[]){0, 0, 0});
    return (restoration){raster_save(&stone, "image.png"),
                         raster_save(&mask, "mask.png"),
                         {save_stone("cool.png", cool, 2)},
                         .options = options};
}

START_TEST(the_hole_takes_its_surroundings_light_and_not_the_exemplars)
{
    restoration job = damaged(warm, "iterations=30 letter_height=16");
    if (_i) job.exemplars[0] = NULL;
    outcome result = restore(job);
    raster truth = raster_stone(WIDTH, HEIGHT, LETTER, warm, 1),
           mended = raster_load(result.picture);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(raster_mean(&mended, hole, c), raster_mean(&truth, hole, c), 8);
    ck_assert_double_lt(report_number(result.report, "optimizer.loss_last"),
                        report_number(result.report, "optimizer.loss_first") / 2);
}
END_TEST

START_TEST(sound_surface_inside_the_mask_does_not_become_a_halo)
{
    raster mended =
        raster_load(restore(damaged(grey, "iterations=0 dilate=3 letter_height=32")).picture);
    raster truth = raster_stone(WIDTH, HEIGHT, LETTER, grey, 1);
    stele_box rim = {hole.x, hole.y - 3, hole.width, 3};
    ck_assert_double_eq_tol(raster_mean(&mended, rim, 0), raster_mean(&truth, rim, 0), 12);
    ck_assert_double_eq_tol(raster_mean(&mended, hole, 0), raster_mean(&truth, hole, 0), 12);
}
END_TEST

START_TEST(a_grey_picture_stored_as_rgb_stays_grey)
{
    raster mended = raster_load(restore(damaged(grey, "init=noise")).picture);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int *rgb = mended.samples + 3 * i;
        if (rgb[0] != rgb[1] || rgb[1] != rgb[2]) ck_abort_msg("pixel %d has a colour", i);
    }
}
END_TEST

START_TEST(a_toned_picture_gains_no_other_hue)
{
    raster mended = raster_load(restore(damaged(warm, "init=noise iterations=30")).picture);
    int strays = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const int *rgb = mended.samples + 3 * i;
        bool clipped = rgb[0] == 255 || rgb[2] == 0;
        strays += !clipped && abs(rgb[0] - rgb[2] - (warm[0] - warm[2])) > 1;
    }
    ck_assert_int_eq(strays, 0);
}
END_TEST

START_TEST(the_papers_setting_leaves_picture_and_exemplars_as_they_are)
{
    restoration job = damaged(warm, "method=mesa-paper iterations=0 precision=fp32");
    job.exemplars[1] = job.image;
    outcome result = restore(job);
    raster before = raster_load(job.image), after = raster_load(result.picture);
    ck_assert_int_eq(raster_changes_outside(&before, &after, (stele_box){0}), 0);
    ck_assert_str_eq(json_string_value(report_at(result.report, "layers.4.exemplar")), "image.png");

    job.options = "method=mesa-paper iterations=0 precision=fp32 exemplar_rule=mean";
    ck_assert_double_lt(report_number(result.report, "optimizer.loss_first"),
                        1e-6 * report_number(restore(job).report, "optimizer.loss_first"));
}
END_TEST

START_TEST(a_job_repeats_whatever_the_engine_did_between)
{
    restoration job = damaged(warm, "init=noise seed=7 format=tiff"), other = job;
    outcome first = restore(job);
    other.options = "init=noise seed=8 format=tiff";
    ck_assert(!same_bytes(first.picture, restore(other).picture));
    other.options = "method=mesa-paper";
    outcome paper = restore(other);
    ck_assert(same_bytes(first.picture, restore(job).picture));

    /* A new file has no cached Grams, and these pixels are the same. */
    raster exemplar = raster_load(job.exemplars[0]);
    other.exemplars[0] = raster_save(&exemplar, "cool.tif");
    ck_assert(same_bytes(paper.picture, restore(other).picture));
}
END_TEST

START_TEST(a_layer_of_weight_0_is_left_out)
{
    json_t *report = restore(damaged(warm, "layer_weights=3e-6,0,1e-6,0,0")).report;
    ck_assert_double_eq_tol(report_number(report, "layers.0.weight"), 0.75, 1e-9);
    ck_assert_double_eq(report_number(report, "layers.4.weight"), 0);
    ck_assert(json_is_null(report_at(report, "layers.4.loss_last")));
    ck_assert_double_eq(report_number(report, "options.layer_weights.2"), 1e-6);
}
END_TEST

START_TEST(the_weights_scale_changes_nothing)
{
    outcome usual = restore(damaged(warm, "layer_weights=3,1,0,0,0"));
    outcome tiny = restore(damaged(warm, "layer_weights=3e-6,1e-6,0,0,0"));
    ck_assert(same_bytes(usual.picture, tiny.picture));
    ck_assert_str_eq(json_string_value(report_at(tiny.report, "optimizer.stop_reason")),
                     "iterations");
}
END_TEST

START_TEST(a_flat_exemplar_never_gives_black)
{
    raster flat = raster_black(WIDTH, HEIGHT, 3, 255);
    raster_fill(&flat, (stele_box){0, 0, WIDTH, HEIGHT}, grey);
    restoration job = damaged(grey, "iterations=150 tolerance=0 layer_weights=1,1,0,0,0");
    job.exemplars[0] = raster_save(&flat, "flat.png");
    outcome result = restore(job);
    raster mended = raster_load(result.picture);
    ck_assert_double_eq_tol(raster_mean(&mended, hole, 0), grey[0], 30);
    ck_assert_double_le(report_number(result.report, "optimizer.loss_last"),
                        report_number(result.report, "optimizer.loss_first"));
}
END_TEST

START_TEST(an_exemplar_is_brought_to_the_pictures_letter_height)
{
    raster large = raster_stone(640, 480, 3 * LETTER, warm, 3);
    restoration job = damaged(warm, "iterations=0 letter_height=16 layer_weights=1,0,0,0,0");
    job.exemplars[1] = raster_save(&large, "large.png");
    json_t *report = restore(job).report;
    ck_assert_double_eq(report_number(report, "provenance.exemplars.0.scale"), 1);
    ck_assert_double_eq_tol(report_number(report, "provenance.exemplars.1.scale"), 0.33, 0.08);
    ck_assert(report_warns(report, "exemplar_resampled"));
}
END_TEST

START_TEST(an_empty_mask_changes_nothing_and_needs_no_network)
{
    restoration job = damaged(warm, "backbone=vgg19");
    raster mask = raster_mask(WIDTH / 2, HEIGHT / 2, (stele_box){0});
    job.mask = raster_save(&mask, "empty.png");
    outcome result = restore(job);
    raster before = raster_load(job.image), after = raster_load(result.picture);
    ck_assert_int_eq(raster_changes_outside(&before, &after, (stele_box){0}), 0);
    ck_assert(report_warns(result.report, "empty_mask"));
    ck_assert(report_warns(result.report, "mask_scaled"));
}
END_TEST

START_TEST(a_white_mask_needs_an_exemplar)
{
    restoration job = damaged(warm, NULL);
    raster mask = raster_mask(WIDTH, HEIGHT, (stele_box){0, 0, WIDTH, HEIGHT});
    job.mask = raster_save(&mask, "white.png");
    ck_assert(report_warns(restore(job).report, "mostly_masked"));
    job.exemplars[0] = NULL;
    ck_assert_str_eq(restore_or_fail(job).err.input, "mask");
}
END_TEST

static const stele_box tiny[] = {{2, 2, 5, 5}, {0, 0, 2, 1}, {0, 20, 1, 40}};

/* Each row is one damaged pixel and the picture's size. */
START_TEST(tiny_pictures_keep_their_size)
{
    stele_box speck = {tiny[_i].x, tiny[_i].y, 1, 1};
    raster picture = raster_random(tiny[_i].width, tiny[_i].height, 3, 255, 1);
    raster mask = raster_mask(picture.width, picture.height, speck);
    restoration job = {raster_save(&picture, "a.png"), raster_save(&mask, "mask.png"),
                       .options = "layer_weights=letters"};
    outcome result = restore(job);
    raster after = raster_load(result.picture);
    ck_assert_int_eq(raster_changes_outside(&picture, &after, speck), 0);
    ck_assert(report_warns(result.report, "few_letters"));
}
END_TEST

START_TEST(room_for_a_letter_needs_review)
{
    ck_assert(json_is_false(
        report_at(restore(damaged(warm, "strict=true letter_height=60")).report, "needs_review")));
    ck_assert(
        json_is_true(report_at(restore(damaged(warm, "letter_height=16")).report, "needs_review")));
    ck_assert_str_eq(restore_or_fail(damaged(warm, "strict=true letter_height=16")).err.input,
                     "strict");
}
END_TEST

START_TEST(a_deadline_gives_the_best_so_far)
{
    json_t *report = restore(damaged(warm, "iterations=9999 tolerance=0 max_seconds=0.001")).report;
    ck_assert_str_eq(json_string_value(report_at(report, "optimizer.stop_reason")), "max_seconds");
    ck_assert(report_warns(report, "stopped_early"));
}
END_TEST

static bool run_until(void *stage, const stele_progress *progress)
{
    return strcmp(progress->stage, stage) != 0;
}

static const char *const stages[] = {"reading", "measuring", "optimizing", "writing"};

START_TEST(a_cancelled_job_leaves_no_file_and_a_sound_engine)
{
    restoration job = damaged(warm, NULL);
    outcome whole = restore(job);
    int files = count_files(scratch_path(""));
    job.watch = &(stele_watch){run_until, (void *)stages[_i]};
    ck_assert_int_eq(restore_or_fail(job).err.status, STELE_ERR_CANCELLED);
    ck_assert_int_eq(count_files(scratch_path("")), files);
    job.watch = NULL;
    ck_assert(same_bytes(whole.picture, restore(job).picture));
}
END_TEST

TESTS(restore)
{
    tcase_add_loop_test(tests, the_hole_takes_its_surroundings_light_and_not_the_exemplars, 0, 2);
    tcase_add_test(tests, sound_surface_inside_the_mask_does_not_become_a_halo);
    tcase_add_test(tests, a_grey_picture_stored_as_rgb_stays_grey);
    tcase_add_test(tests, a_toned_picture_gains_no_other_hue);
    tcase_add_test(tests, the_papers_setting_leaves_picture_and_exemplars_as_they_are);
    tcase_add_test(tests, a_job_repeats_whatever_the_engine_did_between);
    tcase_add_test(tests, a_layer_of_weight_0_is_left_out);
    tcase_add_test(tests, the_weights_scale_changes_nothing);
    tcase_add_test(tests, a_flat_exemplar_never_gives_black);
    tcase_add_test(tests, an_exemplar_is_brought_to_the_pictures_letter_height);
    tcase_add_test(tests, an_empty_mask_changes_nothing_and_needs_no_network);
    tcase_add_test(tests, a_white_mask_needs_an_exemplar);
    tcase_add_loop_test(tests, tiny_pictures_keep_their_size, 0, COUNT(tiny));
    tcase_add_test(tests, room_for_a_letter_needs_review);
    tcase_add_test(tests, a_deadline_gives_the_best_so_far);
    tcase_add_loop_test(tests, a_cancelled_job_leaves_no_file_and_a_sound_engine, 0, COUNT(stages));
}
