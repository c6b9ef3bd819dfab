/* The sample, restored by the real program with the trained weights that are installed. */
#include <glib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/program.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 900, HEIGHT = 600, SAMPLES = 3 * WIDTH * HEIGHT };

static const unsigned char *read_rgb(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    ck_assert_msg(png_image_begin_read_from_file(&png, path), "%s: %s", path, png.message);
    ck_assert(png.width == WIDTH && png.height == HEIGHT);
    png.format = PNG_FORMAT_RGB;
    unsigned char *pixels = keep(g_malloc(SAMPLES));
    ck_assert(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    return pixels;
}

/* The squared error of a picture that must equal the truth outside the mask. */
static double error_in_mask(const char *path)
{
    const unsigned char *picture = read_rgb(path);
    const unsigned char *truth = read_rgb(built_path("sample/truth.png"));
    const unsigned char *mask = read_rgb(built_path("sample/mask.png"));
    double error = 0;
    int changed_outside = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int difference = picture[i] - truth[i];
        error += difference * difference;
        changed_outside += difference && !mask[i];
    }
    ck_assert_int_eq(changed_outside, 0);
    return error;
}

/* Writes NAME.png, and returns its report for the caller to free. `flag` is one more word.
 * MESA gets few steps, and `auto` its own. */
static json_t *restore_sample(const char *name, const char *flag)
{
    const char *report = scratch_path("report.json");
    program_result run =
        RUN_STELE("restore", built_path("sample/image.png"), "--mask",
                  built_path("sample/mask.png"), "--exemplar", built_path("sample/exemplar-1.png"),
                  "--exemplar", built_path("sample/exemplar-2.png"), "-o", scratch_path(name),
                  "--report", report, flag, strstr(flag, "=mesa") ? "--iterations=8" : NULL);
    ck_assert_msg(run.status == 0, "%s", run.err);
    return json_load_file(report, 0, NULL);
}

static const char *reading_flag(const char *path)
{
    return keep(g_strconcat("--transcription=", path, NULL));
}

START_TEST(each_method_nears_the_truth_and_keeps_all_outside_the_mask)
{
    json_decref(restore_sample("mesa.png", "--method=mesa"));
    json_auto_t *unread = restore_sample("unread.png", "--method=auto");
    json_auto_t *read =
        restore_sample("read.png", reading_flag(built_path("sample/transcription.txt")));
    double by_mesa = error_in_mask(scratch_path("mesa.png"));
    double by_strokes = error_in_mask(scratch_path("unread.png"));
    ck_assert_double_lt(by_mesa, 0.8 * error_in_mask(built_path("sample/image.png")));
    ck_assert_double_lt(by_strokes, 0.8 * by_mesa);
    ck_assert_double_lt(error_in_mask(scratch_path("read.png")), by_mesa);

    ck_assert_str_eq(report_letters(read, "supplied"), "ERE");
    ck_assert(json_is_false(report_at(read, "needs_review")));
    ck_assert(report_warns(unread, "writing_lost"));
}
END_TEST

START_TEST(another_stones_reading_changes_nothing)
{
    static const char other[] = "Dis Manibus\nPubli Corneli Rufi\nmilitavit annos XII\n"
                                "Flavia Secunda mater\nfilio dulcissimo\nde su[o po]suit\n";
    json_auto_t *report =
        restore_sample("wrong.png", reading_flag(scratch_write("other.txt", other, strlen(other))));
    json_decref(restore_sample("unread.png", "--method=auto"));
    ck_assert(report_warns(report, "reading_misfit"));
    ck_assert(same_bytes(scratch_path("wrong.png"), scratch_path("unread.png")));
}
END_TEST

START_TEST(its_restoration_is_the_same_on_any_number_of_threads)
{
    const char *flag = reading_flag(built_path("sample/transcription.txt"));
    setenv("OMP_NUM_THREADS", "1", 1);
    json_decref(restore_sample("one.png", flag));
    setenv("OMP_NUM_THREADS", "3", 1);
    json_decref(restore_sample("three.png", flag));
    ck_assert(same_bytes(scratch_path("one.png"), scratch_path("three.png")));
}
END_TEST

START_TEST(the_sample_is_the_same_on_any_number_of_threads)
{
    setenv("OMP_NUM_THREADS", "3", 1);
    const char *draw[] = {built_path("draw-sample"), scratch_path("again"), NULL};
    ck_assert_int_eq(run_program(draw).status, 0);
    ck_assert(memcmp(read_rgb(scratch_path("again/image.png")),
                     read_rgb(built_path("sample/image.png")), SAMPLES) == 0);
}
END_TEST

TESTS(sample)
{
    tcase_add_test(tests, each_method_nears_the_truth_and_keeps_all_outside_the_mask);
    if (!SANITIZED) tcase_add_test(tests, another_stones_reading_changes_nothing);
    if (!SANITIZED) tcase_add_test(tests, its_restoration_is_the_same_on_any_number_of_threads);
    tcase_add_test(tests, the_sample_is_the_same_on_any_number_of_threads);
}
