/* What a file says besides its samples, on its way to the result. */
#include <string.h>
#include <tiff.h>
#include <unistd.h>
#include <vips/vips.h>

#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 40, HEIGHT = 24 };

static const stele_box hole = {14, 8, 10, 6};

static const char packet[] = "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF "
                             "xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'>"
                             "<rdf:Description xmlns:dc='http://purl.org/dc/elements/1.1/' "
                             "dc:source='Box 12' dc:identifier='old'/>"
                             "</rdf:RDF></x:xmpmeta>";
static const char iptc[] = "Photoshop 3.0\0"
                           "8BIM\4\4\0\0\0\0\0\x0a\x1c\2\x5a\0\5Tyras";

/* A JPEG's records go through every format that is written, and a result is restored again. */
START_TEST(records_pass_from_format_to_format)
{
    raster picture = raster_random(WIDTH, HEIGHT, 3, 255, 1);
    VipsImage *plain = raster_image(&picture), *image = NULL;
    ck_assert(!vips_copy(plain, &image, "xres", 400 / 25.4, "yres", 300 / 25.4, NULL));
    g_object_unref(plain);
    vips_image_set_string(image, "exif-ifd0-Artist",
                          "The photographer (The photographer, ASCII, 17 components, 17 bytes)");
    vips_image_set_string(image, "exif-ifd2-DateTimeOriginal", "1947:05:01 10:00:00");
    vips_image_set_blob_copy(image, VIPS_META_XMP_NAME, packet, sizeof packet - 1);
    vips_image_set_blob_copy(image, VIPS_META_IPTC_NAME, iptc, sizeof iptc - 1);
    const char *path = image_save(image, "a.jpg[profile=p3]");
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    g_autoptr(GString) file = g_string_new_len(bytes, (gssize)size);
    g_string_insert_len(file, 2, "\xff\xfe\0\x0aWest end", 12); /* A comment. */
    path = scratch_write("a.jpg", file->str, file->len);
    stele_picture *before = picture_open(path);

    static const char *const steps[] = {"format=png identifier=A<1>&\xce\xb1 note=\1",
                                        "format=jp2 rights=CC0", "format=tiff citation=IRT"};
    for (int i = 0; i < COUNT(steps); i++) {
        outcome result = restore_hole(path, hole, steps[i]);
        ck_assert_msg(result.report, "%s", result.err.detail);
        ck_assert(!report_warns(result.report, "metadata_dropped"));
        path = result.picture;
    }
    static const char *const kept[] = {
        "West end",
        "The photographer",
        "1947:05:01",
        "\5Tyras",
        "Box 12",
        ">A&lt;1&gt;&amp;\xce\xb1<",
        ">CC0<",
        ">IRT<",
        "Note>\xef\xbf\xbd<",
        "/compositeWithTrainedAlgorithmicMedia</Iptc4xmpExt:DigitalSourceType>"};
    for (int i = 0; i < COUNT(kept); i++)
        ck_assert_msg(file_holds(path, kept[i]), "lost: %s", kept[i]);
    ck_assert(!file_holds(path, "\"old\""));
    stele_picture *after = picture_open(path);
    ck_assert(g_bytes_equal(before->records.profile, after->records.profile));
    ck_assert_double_eq_tol(after->records.across, 400, 0.01);
    ck_assert_double_eq_tol(after->records.down, 300, 0.01);
    stele_picture_close(after);
    stele_picture_close(before);
}
END_TEST

static const struct {
    int id;
    const char *bytes, *words;
} omissions[] = {
    {EXIFTAG_MAKERNOTE, "Nikon", ": maker notes"},
    {TIFFTAG_PHOTOSHOP, "8BIM\7\xd0\1a\1\1\1\1path", ": Photoshop resources or layers"},
    {34737, "WGS 84", ": private tags"},
    {0, "", ": palette"},
};

static const char *save_with_tag(int id, const char *bytes)
{
    const int fields[][2] = {{TIFFTAG_IMAGEWIDTH, WIDTH},
                             {TIFFTAG_IMAGELENGTH, HEIGHT},
                             {TIFFTAG_BITSPERSAMPLE, 8},
                             {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                             {TIFFTAG_STRIPOFFSETS, WIDTH * HEIGHT},
                             {TIFFTAG_STRIPBYTECOUNTS, WIDTH * HEIGHT}};
    stele_tags tags = {0};
    for (int i = 0; i < COUNT(fields); i++)
        stele_tags_set(&tags, fields[i][0], TIFF_SHORT, 1, &(guint16){fields[i][1]});
    stele_tags_set(&tags, id, TIFF_BYTE, strlen(bytes), bytes);
    g_autoptr(GBytes) head = stele_tags_write(&tags, false);
    stele_tags_release(&tags);
    const char *path = scratch_write("a.tif", g_bytes_get_data(head, NULL), g_bytes_get_size(head));
    ck_assert_int_eq(truncate(path, 2 * WIDTH * HEIGHT), 0);
    return path;
}

START_TEST(what_is_left_out_is_named)
{
    raster picture = raster_random(WIDTH, HEIGHT, 3, 255, 1);
    const char *path = omissions[_i].id ? save_with_tag(omissions[_i].id, omissions[_i].bytes)
                                        : raster_save(&picture, "a.png[palette]");
    outcome result = restore_hole(path, hole, "iterations=0");
    ck_assert_msg(report_warns(result.report, "metadata_dropped"), "%s", result.err.detail);
    g_autofree char *warnings = json_dumps(report_at(result.report, "warnings"), 0);
    ck_assert_msg(strstr(warnings, omissions[_i].words), "%s", warnings);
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

    outcome result =
        restore_hole(image_save(tagged, journeys[_i].name), hole, journeys[_i].options);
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

    bytes = read_file(restore_hole(image, hole, NULL).picture, &size);
    ck_assert_ptr_nonnull(memmem(bytes, size, linear, sizeof linear - 1));
    bytes = read_file(restore_hole(image, hole, "format=tiff").picture, &size);
    ck_assert_ptr_nonnull(memmem(bytes, size, "mntrRGB XYZ \7\xd0", 14)); /* With a fixed date. */

    stele_picture *read = picture_open(image);
    const void *profile = g_bytes_get_data(read->records.profile, &size);
    ck_assert_uint_eq(size, stele_big_endian(profile, 4)); /* Nothing follows its own length. */
    stele_picture_close(read);
}
END_TEST

TESTS(records)
{
    tcase_add_test(tests, records_pass_from_format_to_format);
    tcase_add_loop_test(tests, what_is_left_out_is_named, 0, COUNT(omissions));
    tcase_add_loop_test(tests, profile_and_resolution_are_kept, 0, COUNT(journeys));
    tcase_add_test(tests, a_pngs_gamma_is_kept_as_it_is_or_as_a_profile);
}
