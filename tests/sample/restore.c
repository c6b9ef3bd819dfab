/* The sample, restored by the real program with the trained weights that are installed. */
#include <glib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/program.h"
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

START_TEST(restoring_nears_the_truth_and_keeps_all_outside_the_mask)
{
    const char *image = built_path("sample/image.png"), *restored = scratch_path("restored.png");
    program_result run =
        RUN_STELE("restore", image, "--mask", built_path("sample/mask.png"), "--exemplar",
                  built_path("sample/exemplar-1.png"), "--exemplar",
                  built_path("sample/exemplar-2.png"), "--iterations", "20", "-o", restored);
    ck_assert_msg(run.status == 0, "%s", run.err);
    ck_assert_double_lt(error_in_mask(restored), 0.7 * error_in_mask(image));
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
    tcase_add_test(tests, restoring_nears_the_truth_and_keeps_all_outside_the_mask);
    tcase_add_test(tests, the_sample_is_the_same_on_any_number_of_threads);
}
