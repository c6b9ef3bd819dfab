/* What of a file survives a restoration. */
#include <string.h>

#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 67, HEIGHT = 53 };

static const stele_box hole = {20, 10, 17, 9};

static outcome restore_hole(const char *image, const char *options)
{
    raster picture = raster_load(image), mask = raster_mask(picture.width, picture.height, hole);
    return restore_or_fail(
        (restoration){image, raster_save(&mask, "mask.png"), .options = options});
}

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
    outcome result = restore_hole(image, kinds[_i].options);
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
    outcome result = restore_hole(image, NULL);
    expect_only_the_hole_changed(image, &result);
    ck_assert_int_eq(raster_load(result.picture).width, _i < 5 ? WIDTH : HEIGHT);
    ck_assert(report_warns(result.report, "picture_turned"));
}
END_TEST

static const struct {
    const char *name, *options;
} journeys[] = {
    {"a.jpg", "format=png"},  {"a.jpg", "format=tiff"}, {"a.png", "format=png"},
    {"a.png", "format=tiff"}, {"a.tif", "format=png"},  {"a.tif", "format=tiff"},
};

START_TEST(profile_and_resolution_are_kept)
{
    raster picture = raster_random(WIDTH, HEIGHT, 3, 255, 1);
    VipsImage *plain = raster_image(&picture), *tagged = NULL;
    VipsBlob *blob = NULL;
    size_t size = 0, kept_size = 0;
    ck_assert(!vips_profile_load("p3", &blob, NULL));
    const void *profile = vips_blob_get(blob, &size), *kept = NULL;
    /* libvips 8.16 saves a PNG's horizontal resolution as its vertical one too. */
    double down = g_str_has_suffix(journeys[_i].name, ".png") ? 400 : 300;
    ck_assert(!vips_copy(plain, &tagged, "xres", 400 / 25.4, "yres", down / 25.4, NULL));
    vips_image_set_blob_copy(tagged, VIPS_META_ICC_NAME, profile, size);

    outcome result = restore_hole(image_save(tagged, journeys[_i].name), journeys[_i].options);
    ck_assert_msg(result.report, "%s", result.err.detail);
    VipsImage *written = vips_image_new_from_file(result.picture, NULL);
    ck_assert(!vips_image_get_blob(written, VIPS_META_ICC_NAME, &kept, &kept_size));
    ck_assert_uint_eq(kept_size, size);
    ck_assert_mem_eq(kept, profile, size);
    ck_assert_double_eq_tol(written->Xres * 25.4, 400, 0.1);
    ck_assert_double_eq_tol(written->Yres * 25.4, down, 0.1);
    g_object_unref(written);
    g_object_unref(plain);
    vips_area_unref(VIPS_AREA(blob));
}
END_TEST

START_TEST(a_pngs_gamma_is_kept_as_it_is_or_as_a_profile)
{
    enum { AFTER_HEADER = 33 };
    static const char linear[] = "\0\0\0\4gAMA\0\1\x86\xa0\x31\xe8\x96\x5f";
    raster picture = raster_random(WIDTH, HEIGHT, 3, 255, 1);
    size_t size = 0;
    const char *bytes = read_file(raster_save(&picture, "plain.png"), &size);
    g_autoptr(GString) file = g_string_new_len(bytes, (gssize)size);
    g_string_insert_len(file, AFTER_HEADER, linear, sizeof linear - 1);
    const char *image = scratch_write("linear.png", file->str, file->len);

    bytes = read_file(restore_hole(image, NULL).picture, &size);
    ck_assert_ptr_nonnull(memmem(bytes, size, linear, sizeof linear - 1));
    bytes = read_file(restore_hole(image, "format=tiff").picture, &size);
    ck_assert_ptr_nonnull(memmem(bytes, size, "mntrRGB XYZ \7\xd0", 14)); /* With a fixed date. */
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
    raster mask = raster_mask(WIDTH, HEIGHT, hole);
    outcome result = restore((restoration){scratch_write("twice.png", file->str, file->len),
                                           .mask = raster_save(&mask, "mask.png")});
    expect_only_the_hole_changed(plain, &result);
}
END_TEST

/* libtiff goes by the first BitsPerSample, which says 8. The second says 1. */
START_TEST(a_tiffs_repeated_tag_does_not_change_its_depth)
{
    enum { START = 200, AREA = WIDTH * HEIGHT };
    static const guint16 tags[][2] = {{256, WIDTH}, {257, HEIGHT}, {258, 8},   {258, 1},
                                      {262, 1},     {273, START},  {279, AREA}};
    guint8 file[START + AREA] = {'I', 'I', 42, 0, 8, 0, 0, 0, COUNT(tags)};
    for (int i = 0; i < COUNT(tags); i++) {
        guint16 entry[6] = {GUINT16_TO_LE(tags[i][0]), GUINT16_TO_LE(3), GUINT16_TO_LE(1), 0,
                            GUINT16_TO_LE(tags[i][1])};
        memcpy(file + 10 + i * sizeof entry, entry, sizeof entry);
    }
    for (int i = 0; i < AREA; i++)
        file[START + i] = (guint8)(i * i);
    const char *image = scratch_write("twice.tif", file, sizeof file);
    outcome result = restore_hole(image, NULL);
    expect_only_the_hole_changed(image, &result);
}
END_TEST

START_TEST(the_mask_and_the_marked_view_show_the_damage)
{
    raster picture = raster_random(WIDTH, HEIGHT, 3, 255, 1);
    outcome result = restore_hole(raster_save(&picture, "a.png"), "dilate=2");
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
    tcase_add_loop_test(tests, profile_and_resolution_are_kept, 0, COUNT(journeys));
    tcase_add_test(tests, a_pngs_gamma_is_kept_as_it_is_or_as_a_profile);
    tcase_add_loop_test(tests, a_pngs_second_header_does_not_change_its_depth, 0, 2);
    tcase_add_test(tests, a_tiffs_repeated_tag_does_not_change_its_depth);
    tcase_add_test(tests, the_mask_and_the_marked_view_show_the_damage);
}
