#include "engine/picture/picture.h"

#include <string.h>
#include <sys/stat.h>
#include <vips/vips.h>

#include "engine/limits.h"
#include "tests/support/pictures.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static void expect_refusal(const char *path, stele_status wanted, const char *cause)
{
    stele_picture *picture = NULL;
    stele_error err = {0};
    stele_status status = stele_picture_open(&picture, &(stele_file){path, "a.png"}, "image", &err);
    if (!status) status = stele_picture_decode(picture, NULL, &err);
    stele_picture_close(picture);
    ck_assert_msg(status == wanted && strstr(err.detail, cause), "%d: %s", status, err.detail);
    ck_assert_str_eq(err.input, "image");
    ck_assert_msg(!strstr(err.detail, scratch_path("")), "%s", err.detail);
}

static const char *const formats[] = {"a.png",  "a.png[interlace]",
                                      "a.jpg",  "a.jpg[interlace]",
                                      "a.tif",  "a.tif[tile,compression=lzw]",
                                      "a.webp", "a.jp2[tile_width=64,tile_height=64]"};

START_TEST(half_a_file_is_refused)
{
    raster picture = raster_random(200, 150, 3, 255, 1);
    size_t size = 0;
    const char *bytes = read_file(raster_save(&picture, formats[_i]), &size);
    expect_refusal(scratch_write("half", bytes, size / 2), STELE_ERR_INPUT, "truncated");
    expect_refusal(scratch_write("head", bytes, 14), STELE_ERR_INPUT, "truncated");
}
END_TEST

START_TEST(a_jpeg_cut_short_and_closed_again_is_refused)
{
    raster picture = raster_random(200, 150, 3, 255, 1);
    size_t size = 0;
    const char *whole = read_file(raster_save(&picture, "a.jpg"), &size);
    g_autofree guint8 *bytes = g_memdup2(whole, size);
    bytes[size / 2] = 0xFF;
    bytes[size / 2 + 1] = 0xD9;
    expect_refusal(scratch_write("cut.jpg", bytes, size / 2 + 2), STELE_ERR_INPUT, "truncated");
}
END_TEST

START_TEST(a_tiff_without_its_last_rows_is_refused)
{
    static const int tags[][2] = {{256, 40}, {257, 40},  {258, 8},  {259, 1},
                                  {262, 1},  {273, 200}, {278, 40}, {279, 1600}};
    ck_assert_int_eq(raster_load(tiff_of_tags("whole.tif", tags, COUNT(tags), 1800)).height, 40);
    expect_refusal(tiff_of_tags("half.tif", tags, COUNT(tags), 1000), STELE_ERR_INPUT, "truncated");
}
END_TEST

static const struct {
    const char *text, *cause;
} strangers[] = {
    {"", "empty"},
    {"%PDF-1.7\n", "PDF"},
    {"\xef\xbb\xbf\r\n<!DOCTYPE HTML><title>404</title>", "HTML"},
    {"<svg width='9' height='9'/>", "SVG"},
    {"{\"error\": 1}", "JSON"},
    {"P5 1 1 255 x", "unknown kind"},
};

START_TEST(other_files_are_named_for_what_they_are)
{
    const char *path = scratch_write("a.png", strangers[_i].text, strlen(strangers[_i].text));
    expect_refusal(path, STELE_ERR_INPUT, strangers[_i].cause);
}
END_TEST

START_TEST(what_is_no_file_is_refused)
{
    expect_refusal(scratch_path("absent"), STELE_ERR_INPUT, "No such file");
    expect_refusal(scratch_path(""), STELE_ERR_INPUT, "folder");
    ck_assert_int_eq(mkfifo(scratch_path("pipe"), 0600), 0);
    expect_refusal(scratch_path("pipe"), STELE_ERR_INPUT, "pipe");
}
END_TEST

START_TEST(a_huge_declared_size_is_refused_from_the_header)
{
    raster picture = raster_black(8, 8, 1, 255);
    size_t size = 0;
    const char *bytes = read_file(raster_save(&picture, "a.jpg[strip]"), &size);
    char *frame = memmem(bytes, size, "\xff\xc0", 2);
    memset(frame + 5, 0xC0, 4); /* Its height and width. */
    expect_refusal(scratch_write("huge", bytes, size), STELE_ERR_LIMIT, "49344 x 49344");
}
END_TEST

START_TEST(the_limit_on_pixels_can_be_changed)
{
    raster picture = raster_black(1001, 1000, 1, 255);
    stele_error err = {0};
    g_setenv("STELE_MAX_MEGAPIXELS", "1", TRUE);
    expect_refusal(raster_save(&picture, "a.png"), STELE_ERR_LIMIT, "1 megapixels");
    g_setenv("STELE_MAX_MEGAPIXELS", "1e3", TRUE);
    ck_assert_int_eq(stele_limits_check(&err), STELE_ERR_OPTION);
}
END_TEST

START_TEST(what_cannot_be_kept_whole_is_refused)
{
    raster picture = raster_random(32, 32, 4, 255, 1), many = raster_random(32, 32, 5, 255, 1);
    VipsImage *image = raster_image(&picture), *lab = NULL, *floats = NULL;
    ck_assert(!vips_colourspace(image, &lab, VIPS_INTERPRETATION_LAB, NULL));
    ck_assert(!vips_cast_float(image, &floats, NULL));
    g_object_unref(image);
    expect_refusal(image_save(lab, "lab.tif"), STELE_ERR_UNSUPPORTED, "convert");
    expect_refusal(image_save(floats, "floats.tif"), STELE_ERR_UNSUPPORTED, "floating-point");
    expect_refusal(raster_save(&many, "many.tif"), STELE_ERR_UNSUPPORTED, "channels");
    expect_refusal(raster_save(&picture, "pages.tif[page_height=16]"), STELE_ERR_UNSUPPORTED,
                   "several pages");
    expect_refusal(raster_save(&picture, "frames.webp[page_height=16]"), STELE_ERR_UNSUPPORTED,
                   "frames");
}
END_TEST

static bool refuse_progress(void *, const stele_progress *)
{
    return false;
}

START_TEST(decoding_can_be_cancelled)
{
    raster samples = raster_black(300, 300, 1, 255);
    stele_picture *picture = picture_open(raster_save(&samples, "a.png"));
    stele_error err = {0};
    ck_assert_int_eq(stele_picture_decode(picture, &(stele_watch){refuse_progress, NULL}, &err),
                     STELE_ERR_CANCELLED);
    stele_picture_close(picture);
}
END_TEST

START_TEST(a_box_reads_as_rgb_from_0_to_1)
{
    raster samples = raster_random(50, 80, 1 + _i % 4, _i < 4 ? 255 : 65535, (uint64_t)_i);
    stele_picture *picture = picture_decode(picture_open(raster_save(&samples, "a.png")));
    stele_error err = {0};
    float rgb[70][9][3];
    ck_assert(!stele_picture_read(picture, (stele_box){41, 7, 9, 70}, &rgb[0][0][0], &err));
    for (int y = 0; y < 70; y++)
        for (int i = 0; i < 9 * 3; i++) {
            int sample = raster_at(&samples, 41 + i / 3, 7 + y)[samples.bands < 3 ? 0 : i % 3];
            ck_assert_float_eq(rgb[y][i / 3][i % 3], (float)sample / (float)samples.full);
        }
    stele_picture_close(picture);
}
END_TEST

TESTS(picture)
{
    tcase_add_loop_test(tests, half_a_file_is_refused, 0, COUNT(formats));
    tcase_add_test(tests, a_jpeg_cut_short_and_closed_again_is_refused);
    tcase_add_test(tests, a_tiff_without_its_last_rows_is_refused);
    tcase_add_loop_test(tests, other_files_are_named_for_what_they_are, 0, COUNT(strangers));
    tcase_add_test(tests, what_is_no_file_is_refused);
    tcase_add_test(tests, a_huge_declared_size_is_refused_from_the_header);
    tcase_add_test(tests, the_limit_on_pixels_can_be_changed);
    tcase_add_test(tests, what_cannot_be_kept_whole_is_refused);
    tcase_add_test(tests, decoding_can_be_cancelled);
    tcase_add_loop_test(tests, a_box_reads_as_rgb_from_0_to_1, 0, 8);
}
