/* The pictures that a restoration writes, and what of its input's samples they keep. */
#include <string.h>
#include <vips/vips.h>

#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 67, HEIGHT = 53 };

static const stele_box hole = {20, 10, 17, 9};

static void expect_only_the_hole_changed(const char *image, const outcome *result)
{
    ck_assert_msg(result->report, "%s", result->err.detail);
    raster before = raster_load(image), after = raster_load(result->picture);
    ck_assert_int_eq(raster_changes_outside(&before, &after, hole), 0);
    ck_assert_int_gt(raster_changes_outside(&before, &after, (stele_box){0}), 0);
}

static const struct {
    const char *name;
    int bands, full;
    const char *options, *media_type;
} kinds[] = {
    {"grey.png", 1, 255, NULL, "image/png"},
    {"grey-alpha.png", 2, 255, "format=tiff", "image/tiff"},
    {"grey.png", 1, 65535, NULL, "image/png"},
    {"rgba.png[interlace]", 4, 65535, NULL, "image/png"},
    {"palette.png[palette]", 3, 255, "method=mesa-paper", "image/png"},
    {"grey.jpg", 1, 255, NULL, "image/png"},
    {"rgb.jpg", 3, 255, NULL, "image/png"},
    {"rgba.webp", 4, 255, NULL, "image/png"},
    {"rgb.tif[compression=lzw]", 3, 65535, NULL, "image/tiff"},
    {"rgba.tif", 4, 65535, "format=png", "image/png"},
    {"cmyk.tif", 4, 65535, NULL, "image/tiff"},
    {"cmyk.jpg", 4, 255, NULL, "image/tiff"},
    {"rgba.jp2[lossless]", 4, 65535, NULL, "image/jp2"},
    {"grey.jp2[tile_width=32,tile_height=32]", 1, 255, "format=png", "image/png"},
    {"rgb.png", 3, 255, "format=jp2", "image/jp2"},
    {"two-bits.png[bitdepth=2]", 1, 255, NULL, "image/png"},
    {"white-is-zero.tif[bitdepth=4,miniswhite]", 1, 255, NULL, "image/tiff"},
    {"big.tif[bigtiff,tile]", 1, 65535, NULL, "image/tiff"},
    {"pyramid.tif[tile,pyramid,tile_width=16,tile_height=16]", 3, 255, NULL, "image/tiff"},
};

START_TEST(every_sample_outside_the_mask_is_the_inputs)
{
    raster picture = raster_random(WIDTH, HEIGHT, kinds[_i].bands, kinds[_i].full, (uint64_t)_i);
    VipsImage *samples = raster_image(&picture);
    bool cmyk = g_str_has_prefix(kinds[_i].name, "cmyk");
    if (cmyk) samples->Type = VIPS_INTERPRETATION_CMYK;
    const char *image = image_save(samples, kinds[_i].name);
    outcome result = restore_hole(image, hole, kinds[_i].options);
    expect_only_the_hole_changed(image, &result);
    raster before = raster_load(image), after = raster_load(result.picture);
    int alpha = before.bands - 1;
    if (before.bands % 2 == 0 && !cmyk)
        ck_assert_double_eq(raster_mean(&before, hole, alpha), raster_mean(&after, hole, alpha));
    ck_assert_str_eq(json_string_value(report_at(result.report, "provenance.result.media_type")),
                     kinds[_i].media_type);
}
END_TEST

START_TEST(the_mask_lies_on_the_picture_as_displayed)
{
    raster picture = raster_random(WIDTH, HEIGHT, 3, 255, 1);
    VipsImage *turned = raster_image(&picture);
    vips_image_set_int(turned, VIPS_META_ORIENTATION, _i);
    const char *image = image_save(turned, _i % 2 ? "a.tif" : "a.jpg");
    outcome result = restore_hole(image, hole, NULL);
    expect_only_the_hole_changed(image, &result);
    ck_assert_int_eq(raster_load(result.picture).width, _i < 5 ? WIDTH : HEIGHT);
    ck_assert(report_warns(result.report, "picture_turned"));
}
END_TEST

/* The decoder goes by the first header. The second says 1 bit, or 16. */
START_TEST(a_pngs_second_header_does_not_change_its_depth)
{
    enum { SIGNATURE = 8, HEADER = 25, DEPTH = 16, END = 12 };
    raster picture = raster_random(WIDTH, HEIGHT, 1, 255, 1);
    size_t size = 0;
    const char *plain = raster_save(&picture, "plain.png"), *bytes = read_file(plain, &size);
    g_autoptr(GString) file = g_string_new_len(bytes, (gssize)size);
    g_string_insert_len(file, (gssize)size - END, bytes + SIGNATURE, HEADER);
    file->str[size - END + DEPTH] = _i ? 16 : 1;
    outcome result = restore_hole(scratch_write("twice.png", file->str, file->len), hole, NULL);
    expect_only_the_hole_changed(plain, &result);
}
END_TEST

/* libtiff goes by the first BitsPerSample, which says 8. The second says 1. */
START_TEST(a_tiffs_repeated_tag_does_not_change_its_depth)
{
    enum { START = 200, AREA = WIDTH * HEIGHT };
    static const int tags[][2] = {{256, WIDTH}, {257, HEIGHT}, {258, 8},   {258, 1},
                                  {262, 1},     {273, START},  {279, AREA}};
    outcome result =
        restore_hole(tiff_of_tags("twice.tif", tags, COUNT(tags), START + AREA), hole, NULL);
    ck_assert_msg(result.report, "%s", result.err.detail);
    stele_picture *written = picture_open(result.picture);
    ck_assert_int_eq(written->records.depth, 8);
    stele_picture_close(written);
}
END_TEST

START_TEST(the_mask_and_the_marked_view_show_the_damage)
{
    raster picture = raster_random(WIDTH, HEIGHT, 3, 255, 1);
    outcome result = restore_hole(raster_save(&picture, "a.png"), hole, "dilate=2");
    stele_box dilated = {hole.x - 2, hole.y - 2, hole.width + 4, hole.height + 4};
    raster expected = raster_mask(WIDTH, HEIGHT, dilated), mask = raster_load(result.mask);
    raster restored = raster_load(result.picture), marked = raster_load(result.marked);
    ck_assert_int_eq(raster_changes_outside(&expected, &mask, (stele_box){0}), 0);
    ck_assert_int_eq(raster_changes_outside(&picture, &marked, dilated), 0);
    ck_assert_int_eq(raster_changes_outside(&restored, &marked, (stele_box){0}),
                     dilated.width * dilated.height);
}
END_TEST

TESTS(outputs)
{
    tcase_add_loop_test(tests, every_sample_outside_the_mask_is_the_inputs, 0, COUNT(kinds));
    tcase_add_loop_test(tests, the_mask_lies_on_the_picture_as_displayed, 2, 9);
    tcase_add_loop_test(tests, a_pngs_second_header_does_not_change_its_depth, 0, 2);
    tcase_add_test(tests, a_tiffs_repeated_tag_does_not_change_its_depth);
    tcase_add_test(tests, the_mask_and_the_marked_view_show_the_damage);
}
