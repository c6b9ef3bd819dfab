/* The metrics, through `stele evaluate` and a restoration's report. */
#include <math.h>

#include "tests/support/evaluations.h"
#include "tests/support/lettering.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

static const int grey_stone[3] = {150, 140, 130};

static double sample(const raster *picture, int x, int y, int band)
{
    int width = picture->width, height = picture->height;
    x = x < 0 ? -x - 1 : x < width ? x : 2 * width - 1 - x;
    y = y < 0 ? -y - 1 : y < height ? y : 2 * height - 1 - y;
    return (double)raster_at(picture, x, y)[band] / picture->full;
}

/* Wang's formula, term by term. */
static double ssim_at(const raster *a, const raster *b, int x, int y, int band)
{
    double total = 0, mean_a = 0, mean_b = 0, squares = 0, products = 0;
    for (int down = -5; down <= 5; down++)
        for (int across = -5; across <= 5; across++) {
            double weight = exp(-(across * across + down * down) / 4.5);
            double p = sample(a, x + across, y + down, band),
                   q = sample(b, x + across, y + down, band);
            total += weight, mean_a += weight * p, mean_b += weight * q;
            squares += weight * (p * p + q * q), products += weight * p * q;
        }
    mean_a /= total, mean_b /= total;
    double means = mean_a * mean_a + mean_b * mean_b,
           covariance = products / total - mean_a * mean_b;
    return (2 * mean_a * mean_b + 1e-4) * (2 * covariance + 9e-4) /
           ((means + 1e-4) * (squares / total - means + 9e-4));
}

static double error_at(const raster *a, const raster *b, int x, int y, int band)
{
    return pow(sample(a, x, y, band) - sample(b, x, y, band), 2);
}

static double mean_of(double (*term)(const raster *, const raster *, int, int, int),
                      const raster *a, const raster *b, stele_box box)
{
    double sum = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            for (int band = 0; band < a->bands; band++)
                sum += term(a, b, x, y, band);
    return sum / (box.width * box.height * a->bands);
}

/* Across the edges of tiles, and against those of the picture. */
static const struct {
    int width, height, bands, full;
    stele_box changed, mask;
} pairs[] = {
    {11, 11, 3, 255, {0, 0, 11, 11}, {0, 0, 3, 11}},
    {530, 14, 1, 255, {200, 0, 54, 9}, {240, 2, 40, 12}},
    {17, 101, 3, 65535, {3, 80, 14, 14}, {9, 90, 8, 11}},
};

START_TEST(psnr_and_ssim_follow_their_formulas)
{
    int width = pairs[_i].width, height = pairs[_i].height;
    raster truth = raster_random(width, height, pairs[_i].bands, pairs[_i].full, 1);
    raster picture = disturbed(&truth, pairs[_i].changed, 2);
    stele_box mask = pairs[_i].mask, whole = {0, 0, width, height},
              inner = {5, 5, width - 10, height - 10};
    use_empty_models();
    json_t *metrics = evaluate(&picture, &truth, mask, "auto");
    ck_assert_double_eq_tol(report_number(metrics, "psnr"),
                            -10 * log10(mean_of(error_at, &picture, &truth, whole)), 1e-4);
    ck_assert_double_eq_tol(report_number(metrics, "psnr_masked"),
                            -10 * log10(mean_of(error_at, &picture, &truth, mask)), 1e-4);
    ck_assert_double_eq_tol(report_number(metrics, "ssim"),
                            mean_of(ssim_at, &picture, &truth, inner), 1e-5);
    ck_assert_double_eq_tol(report_number(metrics, "ssim_masked"),
                            mean_of(ssim_at, &picture, &truth, mask), 1e-5);
}
END_TEST

START_TEST(what_cannot_be_taken_is_null_with_a_reason)
{
    raster tiny = raster_random(5, 5, 3, 255, 1);
    use_empty_models();
    json_t *metrics = evaluate(&tiny, &tiny, (stele_box){1, 1, 2, 2}, "auto");
    const char *reasons[][2] = {{"psnr", "infinite"},
                                {"ssim", "11 x 11"},
                                {"lpips_alex_masked", "stele models fetch lpips"},
                                {"trs", "no letter"}};
    for (int i = 0; i < COUNT(reasons); i++) {
        ck_assert(json_is_null(json_object_get(metrics, reasons[i][0])));
        const json_t *reason = json_object_get(report_at(metrics, "unavailable"), reasons[i][0]);
        ck_assert_ptr_nonnull(strstr(json_string_value(reason), reasons[i][1]));
    }
    ck_assert_double_eq(report_number(metrics, "ssim_masked"), 1);
}
END_TEST

START_TEST(seam_and_grain_tell_a_patch_from_its_surroundings)
{
    stele_box box = {20, 25, 50, 30};
    raster sound = raster_stone(96, 80, 200, grey_stone, 1),
           patched = raster_stone(96, 80, 200, grey_stone, 1);
    raster_fill(&patched, box, (int[]){250, 250, 250});
    json_t *same = evaluate(&sound, NULL, box, "auto"),
           *flat = evaluate(&patched, NULL, box, "auto");
    ck_assert_double_eq_tol(report_number(same, "seam"), 1, 0.2);
    ck_assert_double_eq_tol(report_number(same, "grain"), 1, 0.1);
    ck_assert_double_gt(report_number(flat, "seam"), 5);
    ck_assert_double_eq(report_number(flat, "grain"), 0);
}
END_TEST

static const char *save_writing(const char *text, const char *name)
{
    stele_box boxes[32];
    stele_plane plane = lettering_write(
        (lettering){.height = 30, .lines = 2, .letters = 9, .seed = 1}, text, boxes);
    raster picture = raster_black(plane.width, plane.height, 1, 255);
    for (size_t i = 0; i < stele_plane_area(&plane); i++)
        picture.samples[i] = (int)(255 * CLAMP(plane.values[i], 0, 1));
    stele_plane_release(&plane);
    return raster_save(&picture, name);
}

START_TEST(lost_letters_cost_edits)
{
    static const char reading[] = "Mart[ialis]\r\nfilio (suo) eh\r\n";
    const char *text = scratch_write("text.txt", reading, strlen(reading));
    use_empty_models();
    json_t *metrics = printed(RUN_STELE("evaluate", save_writing("MARTIALIS\nFILIOEH", "after.png"),
                                        "--before", save_writing("MARTI\nFILIO", "before.png"),
                                        "--reference-text", text, "--transcription", text));
    ck_assert_str_eq(json_string_value(report_at(metrics, "text.truth")), "MARTIALIS\nFILIOEH");
    ck_assert_double_le(report_number(metrics, "levenshtein"), 3);
    ck_assert_double_ge(report_number(metrics, "metrics_before.levenshtein"), 6);
    ck_assert(json_is_true(report_at(metrics, "text.guided")));
}
END_TEST

static const char *const mistakes[][3] = {
    {"--seed", "1", "reference is missing"},
    {"--reference", "small.png", "reference 'small.png' is 8 x 8 pixels and the image 20 x 20"},
    {"--reference-text", "small.png", "reference_text, line 1: this is not UTF-8"},
};

START_TEST(a_bad_reference_is_refused_by_name)
{
    raster picture = raster_black(20, 20, 3, 255), small = raster_black(8, 8, 3, 255);
    raster_save(&small, "small.png");
    const char *value = _i ? scratch_path(mistakes[_i][1]) : mistakes[_i][1];
    program_result run =
        RUN_STELE("evaluate", raster_save(&picture, "a.png"), mistakes[_i][0], value);
    ck_assert_int_eq(run.status, 2);
    ck_assert_msg(strstr(run.err, mistakes[_i][2]), "%s", run.err);
    ck_assert_str_eq(run.out, "");
}
END_TEST

/* Runs `stele restore` with a report's options, and nothing else but its files. */
static void repeat(json_t *report, const char *image, const char *mask, const char *output)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, built_path("stele"), "restore", image, "--mask", mask, "-o",
                            output, NULL);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(report_at(report, "options"), name, value)
    {
        const char *text = json_is_string(value) ? json_string_value(value)
                                                 : keep(json_dumps(value, JSON_ENCODE_ANY));
        g_strv_builder_add(words, keep(g_strdup_printf("--%s=%s", name, text)));
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    ck_assert_int_eq(run_program((const char *const *)argv).status, 0);
}

START_TEST(a_report_scores_its_result_and_repeats_it_without_the_reference)
{
    stele_box box = {20, 20, 14, 9};
    raster truth = raster_stone(64, 48, 12, grey_stone, 1), damaged = disturbed(&truth, box, 2),
           shape = raster_mask(64, 48, box);
    const char *image = raster_save(&damaged, "image.png"),
               *mask = raster_save(&shape, "shape.png"), *result = scratch_path("result.png");
    use_seeded_models("vgg16");
    ck_assert_int_eq(RUN_STELE("restore", image, "--mask", mask, "--reference",
                               raster_save(&truth, "t.png"), "--iterations", "2", "--seed", "7",
                               "-o", result, "--report", scratch_path("report.json"))
                         .status,
                     0);
    json_auto_t *report = json_load_file(scratch_path("report.json"), 0, NULL);
    raster restored = raster_load(result);
    ck_assert(report_warns(report, "metric_unavailable"));
    ck_assert(json_equal(report_at(report, "metrics"), evaluate(&restored, &truth, box, "auto")));
    ck_assert_double_eq_tol(report_number(report, "metrics_before.psnr_masked"),
                            -10 * log10(mean_of(error_at, &damaged, &truth, box)), 1e-4);
    repeat(report, image, mask, scratch_path("again.png"));
    ck_assert(same_bytes(result, scratch_path("again.png")));
}
END_TEST

TESTS(metrics)
{
    tcase_add_loop_test(tests, psnr_and_ssim_follow_their_formulas, 0, COUNT(pairs));
    tcase_add_test(tests, what_cannot_be_taken_is_null_with_a_reason);
    tcase_add_test(tests, seam_and_grain_tell_a_patch_from_its_surroundings);
    tcase_add_test(tests, lost_letters_cost_edits);
    tcase_add_loop_test(tests, a_bad_reference_is_refused_by_name, 0, COUNT(mistakes));
    tcase_add_test(tests, a_report_scores_its_result_and_repeats_it_without_the_reference);
}
