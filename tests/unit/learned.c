/* The learned methods, `stele damage` and `stele train`, with tiny networks. */
#include <string.h>
#include <unistd.h>

#include "engine/image/boxes.h"
#include "engine/learned/collage.h"
#include "engine/learned/learner.h"
#include "engine/learned/levelling.h"
#include "engine/models/safetensors.h"
#include "engine/random.h"
#include "tests/support/program.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

#define TINY "network_width=8 network_depth=2 letter_height=32 damage=lost "
#define TINY_FLAGS "--network-width=8", "--network-depth=2", "--letter-height=32", "--damage=lost"

static const stele_box hole = {40, 30, 30, 4};
static restoration job;

static void make_stone(void)
{
    raster stone = raster_stone(160, 72, 32, (int[]){190, 170, 140}, 1),
           mask = raster_mask(160, 72, hole);
    use_seeded_models("vgg16");
    job = (restoration){.image = raster_save(&stone, "stone.png"),
                        .mask = raster_save(&mask, "mask.png")};
    ck_assert_int_eq(chdir(scratch_path("")), 0);
}

static outcome try_with(const char *options)
{
    job.options = options;
    return restore_or_fail(job);
}

static const char *const methods[] = {"dip-denoise", "dip-inpaint", "dncnn",
                                      "drunet",      "esrgan",      "deepfill"};

START_TEST(each_method_repeats_keeps_to_the_mask_and_says_what_it_is)
{
    const char *options = keep(g_strconcat(TINY "method=", methods[_i], NULL));
    outcome first = try_with(options), again = try_with(options);
    ck_assert_msg(first.report, "%s", first.err.detail);
    ck_assert(same_bytes(first.picture, again.picture));
    ck_assert(
        !same_bytes(first.picture, try_with(keep(g_strconcat(options, " seed=1", NULL))).picture));
    raster before = raster_load(job.image), after = raster_load(first.picture);
    ck_assert_int_eq(raster_changes_outside(&before, &after, hole), 0);
    ck_assert(report_warns(first.report, "may_invent_letters"));
    ck_assert_str_eq(json_string_value(report_at(first.report, "trained_on")), "job");
    ck_assert_str_eq(json_string_value(report_at(first.report, "regions.0.treatment")), "learned");
    ck_assert_int_eq(json_array_size(report_at(first.report, "optimizer.losses")), 4);
}
END_TEST

START_TEST(a_prior_may_have_more_scales_than_the_picture)
{
    outcome deep =
        try_with(TINY "method=dip-inpaint network_width=4 network_depth=32 iterations=0");
    ck_assert_msg(deep.report, "%s", deep.err.detail);
}
END_TEST

/* The backdrop is too narrow for the survey to take it off the face. */
START_TEST(a_scratch_leaves_no_streak_on_the_backdrop)
{
    const stele_box backdrop = {156, 0, 4, 72}, scratch = {120, 30, 40, 3}, end = {158, 30, 2, 3};
    raster stone = raster_load(job.image), mask = raster_mask(160, 72, scratch);
    raster_fill(&stone, backdrop, (int[]){0, 0, 0});
    job.image = raster_save(&stone, "edge.png");
    job.mask = raster_save(&mask, "scratch.png");
    raster after = raster_load(try_with(TINY "method=drunet").picture);
    ck_assert_double_lt(raster_mean(&after, end, 1), 50);
}
END_TEST

static bool cancel_training(void *, const stele_progress *progress)
{
    return strcmp(progress->stage, "training") != 0 || progress->done < 2;
}

START_TEST(training_can_be_cancelled_or_cut_short_and_repeated)
{
    outcome cut = try_with(TINY "method=dncnn iterations=100000 max_seconds=0.2");
    ck_assert(report_warns(cut.report, "stopped_early"));
    int steps = (int)report_number(cut.report, "optimizer.iterations");
    ck_assert(same_bytes(
        cut.picture,
        try_with(keep(g_strdup_printf(TINY "method=dncnn iterations=%d", steps))).picture));

    job.watch = &(stele_watch){cancel_training, NULL};
    ck_assert_int_eq(try_with(TINY "method=dip-inpaint").err.status, STELE_ERR_CANCELLED);
}
END_TEST

static void succeed(program_result result)
{
    ck_assert_msg(result.status == 0, "%s", result.err);
}

static const char *model_path(const char *name)
{
    return keep(stele_trained_path(name));
}

START_TEST(a_model_trained_on_made_pairs_resumes_exactly_and_serves_jobs)
{
    succeed(RUN_STELE("damage", "stone.png", "-o", "pairs", "--letter-height=32"));
    succeed(RUN_STELE("damage", "stone.png", "-o", "again", "--kind=noise", "--letter-height=32"));
    ck_assert_int_eq(RUN_STELE("damage", "stone.png", "-o", "pairs", "--letter-height=x").status,
                     2);
    ck_assert_int_eq(count_files("pairs"), 6);
    ck_assert(strstr(RUN_STELE("train", "dncnn", "pairs", "--model=m", "--plot=no/p.html").err,
                     "plot cannot be written"));
    ck_assert(same_bytes("pairs/stone-noise-1.tif", "again/stone-noise-1.tif"));
    ck_assert(!same_bytes("pairs/stone-noise-1.tif", "pairs/stone-noise-1.reference.tif"));

    succeed(RUN_STELE("train", "dncnn", "pairs", "--model=whole", "--iterations=52",
                      "--plot=loss.html", TINY_FLAGS));
    succeed(RUN_STELE("train", "dncnn", "pairs", "--model=parts", "--iterations=3", TINY_FLAGS));
    ck_assert(strstr(RUN_STELE("train", "dncnn", "pairs", "--model=parts").err, "exists already"));
    succeed(RUN_STELE("train", "dncnn", "pairs", "--model=parts", "--iterations=52", "--resume",
                      TINY_FLAGS));
    ck_assert(same_bytes(model_path("whole"), model_path("parts")));
    ck_assert(strstr(read_file("loss.html", NULL), "after 52 steps"));
    ck_assert(strstr(RUN_STELE("models", "list").out, "whole  dncnn, 52 steps"));

    outcome used = try_with("method=dncnn model=whole iterations=0 letter_height=32 damage=lost");
    ck_assert_str_eq(json_string_value(report_at(used.report, "trained_on")), "model");
    ck_assert_int_eq(report_number(used.report, "options.network_width"), 8);
    ck_assert_int_eq(json_string_length(report_at(used.report, "provenance.model.sha256")), 64);
    ck_assert(strstr(try_with("method=drunet model=whole").err.detail, "is for method=dncnn"));
    ck_assert(strstr(try_with("method=dncnn model=whole network_width=16").err.detail,
                     "is 8 in the model"));
    ck_assert(strstr(try_with("method=dncnn model=other").err.detail, "not installed"));
    ck_assert(strstr(try_with("model=whole").err.detail, "needs the method"));
}
END_TEST

START_TEST(a_gan_resumes_exactly_and_serves_as_a_method_or_a_surface)
{
    succeed(
        RUN_STELE("train", "deepfill", "stone.png", "--model=whole", "--iterations=5", TINY_FLAGS));
    succeed(
        RUN_STELE("train", "deepfill", "stone.png", "--model=parts", "--iterations=2", TINY_FLAGS));
    succeed(RUN_STELE("train", "deepfill", "stone.png", "--model=parts", "--iterations=5",
                      "--resume", TINY_FLAGS));
    ck_assert(same_bytes(model_path("whole"), model_path("parts")));

    outcome method = try_with(TINY "method=deepfill model=whole"),
            surface = try_with(TINY "method=auto surface=deepfill model=whole iterations=0");
    ck_assert_str_eq(json_string_value(report_at(method.report, "trained_on")), "model_and_job");
    ck_assert_str_eq(json_string_value(report_at(surface.report, "trained_on")), "model");
    ck_assert(strstr(try_with("method=deepfill network_width=6").err.detail, "multiple of 4"));
    job.watch = &(stele_watch){cancel_training, NULL};
    ck_assert_int_eq(try_with(TINY "method=auto surface=deepfill").err.status, STELE_ERR_CANCELLED);
}
END_TEST

START_TEST(a_learned_surface_repeats_and_is_reported_as_surface)
{
    const char *options = TINY "method=surface surface=deepfill";
    outcome first = try_with(options);
    ck_assert_msg(first.report, "%s", first.err.detail);
    ck_assert(same_bytes(first.picture, try_with(options).picture));
    ck_assert(!same_bytes(first.picture,
                          try_with(keep(g_strconcat(options, " iterations=1", NULL))).picture));
    raster before = raster_load(job.image), after = raster_load(first.picture);
    ck_assert_int_eq(raster_changes_outside(&before, &after, hole), 0);
    ck_assert(!report_warns(first.report, "may_invent_letters"));
    ck_assert_str_eq(json_string_value(report_at(first.report, "trained_on")), "job");
    ck_assert_str_eq(json_string_value(report_at(first.report, "regions.0.treatment")), "surface");
}
END_TEST

/* Faint noise, and on the right a stroke four pixels wide. */
static stele_plates stroked_plate(stele_random *random)
{
    enum { WIDTH = 144, HEIGHT = 48 };
    stele_plates plates = {g_new0(stele_plate, 1), 1};
    stele_plane *planes = plates.items->planes;
    plates.items->contrast = 0.1F;
    for (int i = 0; i < STELE_PLATE_TRUTH; i++)
        planes[i] = stele_plane_new(WIDTH, HEIGHT);
    for (int at = 0; at < WIDTH * HEIGHT; at++) {
        float grey = 1 + 0.2F * stele_random_uniform(random) - (at % WIDTH / 4 == 27 ? 4 : 0);
        planes[0].values[at] = planes[1].values[at] = planes[2].values[at] = grey;
        planes[STELE_PLATE_KNOWN].values[at] = 1;
    }
    ck_assert(stele_plates_level(&plates));
    return plates;
}

START_TEST(no_stroke_survives_in_a_learned_surface)
{
    stele_plates plates = stroked_plate(&(stele_random){0});
    stele_plane *colour = plates.items->planes;
    stele_box stroke = {108, 0, 4, 48};
    ck_assert_float_eq_tol(stele_plane_mean_in(colour, stroke), -4, 0.1);
    ck_assert_float_eq(stele_plane_mean_in(&plates.items->blank, stroke), 0);
    stele_levelled_subdue(colour, plates.items);
    ck_assert_float_eq_tol(stele_plane_mean_in(colour, stroke), 0, 0.1);
    stele_plates_release(&plates);
}
END_TEST

START_TEST(a_collage_never_hides_most_of_its_letter)
{
    enum { SIDE = STELE_PATCH_SIDE, AREA = SIDE * SIDE };
    stele_random random = {1};
    stele_plates plates = stroked_plate(&random);
    stele_scraps scraps = {.letter = {.plate = plates.items, .x = 110, .y = 24}};
    for (int i = 0; i < STELE_COLLAGE_BLANKS; i++)
        scraps.blanks[i] = (stele_patch_site){.plate = plates.items, .x = 100 - 10 * i, .y = 24};
    int partly_hidden = 0;
    for (int round = 0; round < 64; round++) {
        float values[STELE_PLATE_PLANES][AREA] = {0};
        stele_plate patch = {0};
        for (int i = 0; i < STELE_PLATE_PLANES; i++)
            patch.planes[i] = (stele_plane){SIDE, SIDE, values[i]};
        stele_collage_make(&patch, &scraps, &random);
        int lost = 0, ink = 0, shown = 0;
        for (int at = 0; at < AREA; at++) {
            lost += values[STELE_PLATE_LOST][at] == 1;
            ink += values[STELE_PLATE_TRUTH][at] < -2;
            shown += values[STELE_PLATE_COLOUR][at] < -2;
        }
        ck_assert(lost >= AREA / 8 && lost < AREA && 2 * shown >= ink);
        partly_hidden += shown < ink;
    }
    ck_assert_int_gt(partly_hidden, 0);
    stele_plates_release(&plates);
}
END_TEST

/* Weights that are finite, but so large that their products are not. */
START_TEST(a_run_that_diverges_says_so)
{
    succeed(
        RUN_STELE("train", "drunet", "stone.png", "--model=wild", "--iterations=1", TINY_FLAGS));
    size_t size = 0;
    char *bytes = (char *)read_file(model_path("wild"), &size);
    stele_safetensors_header header;
    ck_assert(!stele_safetensors_parse(&header, bytes, size, &(stele_error){0}));
    for (const char *const *name = (const char *[]){"m_head.weight", "m_tail.weight", NULL}; *name;
         name++) {
        stele_stored_tensor tensor;
        ck_assert(!stele_safetensors_find(&tensor, &header, *name, &(stele_error){0}));
        memset(bytes + tensor.offset, 0x70, stele_stored_size(&tensor));
    }
    stele_safetensors_clear(&header);
    ck_assert(g_file_set_contents(model_path("wild"), bytes, (gssize)size, NULL));

    const char *detail =
        try_with("method=drunet model=wild iterations=0 letter_height=32 damage=lost").err.detail;
    ck_assert_msg(strstr(detail, "finite"), "%s", detail);
    program_result resumed =
        RUN_STELE("train", "drunet", "stone.png", "--model=wild", "--resume", TINY_FLAGS);
    ck_assert_msg(resumed.status == 1 && strstr(resumed.err, "diverged"), "%s", resumed.err);
}
END_TEST

START_TEST(tiles_cover_each_damaged_pixel_once)
{
    stele_random random = {(uint64_t)_i};
    int width = 1 + stele_random_below(&random, 90), height = 1 + stele_random_below(&random, 90),
        margin = _i % 7;
    stele_plate plate = {0};
    for (int i = 0; i < STELE_PLATE_INPUTS; i++)
        plate.planes[i] = stele_plane_new(width, height);
    for (int i = 0; i < _i; i++)
        plate.planes[STELE_PLATE_LOST + i % 2].values[stele_random_below(&random, width * height)] =
            1;
    stele_tiles tiles = stele_plate_tiles(&plate, 8 + _i, margin);
    for (int i = 0; i < tiles.count; i++) {
        stele_box core = tiles.cores[i], box = stele_tile_box(&tiles, i);
        ck_assert(box.width % 8 == 0 && box.x <= core.x - margin &&
                  box.y + box.height >= core.y + core.height + margin);
        for (int at = 0; at < core.width * core.height; at++)
            stele_plane_row(plate.planes, core.y + at / core.width)[core.x + at % core.width]++;
    }
    for (int at = 0; at < width * height; at++)
        ck_assert(plate.planes->values[at] <= 1 &&
                  (plate.planes->values[at] == 1 || !stele_plate_damage(&plate, (size_t)at)));
    g_free(tiles.cores);
    for (int i = 0; i < STELE_PLATE_INPUTS; i++)
        stele_plane_release(&plate.planes[i]);
}
END_TEST

TESTS(learned)
{
    tcase_add_checked_fixture(tests, make_stone, NULL);
    tcase_add_loop_test(tests, each_method_repeats_keeps_to_the_mask_and_says_what_it_is, 0,
                        COUNT(methods));
    tcase_add_test(tests, a_prior_may_have_more_scales_than_the_picture);
    tcase_add_test(tests, a_scratch_leaves_no_streak_on_the_backdrop);
    tcase_add_test(tests, training_can_be_cancelled_or_cut_short_and_repeated);
    tcase_add_test(tests, a_model_trained_on_made_pairs_resumes_exactly_and_serves_jobs);
    tcase_add_test(tests, a_gan_resumes_exactly_and_serves_as_a_method_or_a_surface);
    tcase_add_test(tests, a_learned_surface_repeats_and_is_reported_as_surface);
    tcase_add_test(tests, no_stroke_survives_in_a_learned_surface);
    tcase_add_test(tests, a_collage_never_hides_most_of_its_letter);
    tcase_add_test(tests, a_run_that_diverges_says_so);
    tcase_add_loop_test(tests, tiles_cover_each_damaged_pixel_once, 0, 16);
}
