/* What archives' files hold besides plain samples: layouts, depths, profiles and records. */
#include <lcms2.h>
#include <string.h>
#include <sys/resource.h>
#include <tiffio.h>
#include <unistd.h>

#include "engine/image/display.h"
#include "engine/image/rim.h"
#include "engine/random.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 40, HEIGHT = 24, TILE = 16 };

static const stele_box hole = {14, 8, 10, 6}, whole = {0, 0, WIDTH, HEIGHT};

static stele_picture *open_picture(const char *path)
{
    stele_picture *picture = NULL;
    stele_error err = {0};
    ck_assert_msg(!stele_picture_open(&picture, &(stele_file){path, NULL}, "image", &err), "%s",
                  err.detail);
    return picture;
}

static stele_picture *decode(stele_picture *picture)
{
    stele_error err = {0};
    ck_assert_msg(!stele_picture_decode(picture, NULL, &err), "%s", err.detail);
    return picture;
}

static outcome restore_hole(const char *image, const char *options)
{
    raster mask = raster_mask(WIDTH, HEIGHT, hole);
    return restore_or_fail(
        (restoration){image, raster_save(&mask, "mask.png"), .options = options});
}

static bool file_holds(const char *path, const char *text)
{
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    return memmem(bytes, size, text, strlen(text));
}

typedef struct {
    const char *mode; /* libtiff's: b for big-endian, 8 for BigTIFF. */
    int depth, bands;
    bool tiled, planar, white_is_zero;
} layout;

static const layout layouts[] = {
    {"wb", 16, 3, false, false, false}, {"w8b", 16, 3, true, true, false},
    {"w", 8, 3, false, true, false},    {"w", 12, 3, false, false, false},
    {"wb", 10, 1, true, false, true},   {"wb", 16, 1, false, false, true},
    {"w", 1, 1, false, false, true},
};

static void write_block(TIFF *tiff, layout how, const raster *picture, stele_box box, int plane)
{
    int stored = how.planar ? 1 : how.bands, row_size = (box.width * stored * how.depth + 7) / 8;
    g_autofree guint8 *block = g_malloc0((size_t)row_size * box.height);
    for (int y = 0; y < MIN(box.height, HEIGHT - box.y); y++)
        for (int i = 0; i < MIN(box.width, WIDTH - box.x) * stored; i++) {
            int sample = raster_at(picture, box.x + i / stored, box.y + y)[plane + i % stored];
            if (how.white_is_zero) sample = picture->full - sample;
            guint8 *row = block + y * row_size;
            if (how.depth == 16) ((guint16 *)row)[i] = sample;
            for (int bit = 0, at = i * how.depth; how.depth < 16 && bit < how.depth; bit++, at++)
                row[at / 8] |= (sample >> (how.depth - 1 - bit) & 1) << (7 - at % 8);
        }
    ck_assert_int_gt(how.tiled ? TIFFWriteTile(tiff, block, box.x, box.y, 0, plane)
                               : TIFFWriteScanline(tiff, block, box.y, plane),
                     0);
}

static const char *save_tiff(layout how, const raster *picture)
{
    TIFF *tiff = TIFFOpen(scratch_path("a.tif"), how.mode);
    const int fields[][2] = {
        {TIFFTAG_IMAGEWIDTH, WIDTH},
        {TIFFTAG_IMAGELENGTH, HEIGHT},
        {TIFFTAG_BITSPERSAMPLE, how.depth},
        {TIFFTAG_SAMPLESPERPIXEL, how.bands},
        {TIFFTAG_PLANARCONFIG, how.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {TIFFTAG_PHOTOMETRIC, how.bands == 3 ? PHOTOMETRIC_RGB : !how.white_is_zero},
        {how.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TILE}};
    for (int i = 0; i < COUNT(fields); i++)
        TIFFSetField(tiff, fields[i][0], fields[i][1]);
    if (how.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
    TIFFSetField(tiff, TIFFTAG_ARTIST, "The photographer");
    TIFFSetField(tiff, TIFFTAG_COPYRIGHT, "The museum");
    stele_box box = {0, 0, how.tiled ? TILE : WIDTH, how.tiled ? TILE : 1};
    for (int plane = 0; plane < (how.planar ? how.bands : 1); plane++)
        for (box.y = 0; box.y < HEIGHT; box.y += box.height)
            for (box.x = 0; box.x < WIDTH; box.x += box.width)
                write_block(tiff, how, picture, box, plane);
    TIFFClose(tiff);
    return scratch_path("a.tif");
}

START_TEST(any_layout_keeps_its_samples_depth_and_tags)
{
    layout how = layouts[_i];
    raster picture = raster_random(WIDTH, HEIGHT, how.bands, (1 << how.depth) - 1, (uint64_t)_i);
    outcome result = restore_hole(save_tiff(how, &picture), "iterations=0");
    ck_assert_msg(result.report, "%s", result.err.detail);
    stele_picture *after = decode(open_picture(result.picture));
    float rgb[hole.y][WIDTH][3];
    ck_assert(
        !stele_picture_read(after, (stele_box){0, 0, WIDTH, hole.y}, &rgb[0][0][0], &result.err));
    stele_picture_close(after);
    int changes = 0;
    for (int i = 0; i < hole.y * WIDTH * 3; i++)
        changes += lrintf(rgb[i / 3 / WIDTH][i / 3 % WIDTH][i % 3] * (float)picture.full) !=
                   raster_at(&picture, i / 3 % WIDTH, i / 3 / WIDTH)[i % 3 % how.bands];
    ck_assert_int_eq(changes, 0);

    TIFF *tiff = TIFFOpen(result.picture, "r");
    guint16 depth = 0;
    const char *artist = NULL;
    ck_assert(TIFFGetField(tiff, TIFFTAG_BITSPERSAMPLE, &depth) &&
              TIFFGetField(tiff, TIFFTAG_ARTIST, &artist));
    ck_assert_int_eq(depth, how.depth);
    ck_assert_str_eq(artist, "The photographer");
    TIFFClose(tiff);
}
END_TEST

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
    stele_picture *before = open_picture(path);

    static const char *const steps[] = {"format=png identifier=A<1>&\xce\xb1 note=\1",
                                        "format=jp2 rights=CC0", "format=tiff citation=IRT"};
    for (int i = 0; i < COUNT(steps); i++) {
        outcome result = restore_hole(path, steps[i]);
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
    stele_picture *after = open_picture(path);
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
    outcome result = restore_hole(path, "iterations=0");
    ck_assert_msg(report_warns(result.report, "metadata_dropped"), "%s", result.err.detail);
    g_autofree char *warnings = json_dumps(report_at(result.report, "warnings"), 0);
    ck_assert_msg(strstr(warnings, omissions[_i].words), "%s", warnings);
}
END_TEST

START_TEST(broken_tags_are_passed_over_and_sound_ones_come_back)
{
    raster picture = raster_black(WIDTH, HEIGHT, 3, 255);
    size_t size = 0;
    const char *sound = read_file(save_tiff(layouts[_i], &picture), &size);
    stele_random random = {(uint64_t)_i};
    for (int round = 0; round < 200; round++) {
        g_autofree guint8 *bytes = g_memdup2(sound, size);
        for (int i = 0; i < 4; i++) /* libtiff puts the directory last. */
            bytes[size - 1 - stele_random_below(&random, 300)] = stele_random_below(&random, 256);
        stele_tags tags = {0}, again = {0};
        stele_tags_read(&tags, bytes, size);
        stele_tags kept = stele_tags_descriptive(&tags);
        g_autoptr(GBytes) first = stele_tags_write(&kept, _i);
        if (first) stele_tags_read(&again, g_bytes_get_data(first, NULL), g_bytes_get_size(first));
        g_autoptr(GBytes) second = stele_tags_write(&again, _i);
        ck_assert(first ? g_bytes_equal(first, second) : !second);
        stele_tags_release(&again);
        stele_tags_release(&kept);
        stele_tags_release(&tags);
    }
}
END_TEST

/* With Adobe RGB's primaries, or grey; and with a gamma far from sRGB's. */
static GBytes *make_profile(int bands)
{
    cmsCIExyY white = {0.3127, 0.329, 1};
    cmsToneCurve *curve = cmsBuildGamma(NULL, 1.5);
    cmsHPROFILE profile =
        bands == 1
            ? cmsCreateGrayProfile(&white, curve)
            : cmsCreateRGBProfile(
                  &white, &(cmsCIExyYTRIPLE){{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}},
                  (cmsToneCurve *[]){curve, curve, curve});
    char bytes[4096];
    cmsUInt32Number size = sizeof bytes;
    ck_assert(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    return g_bytes_new(bytes, size);
}

static const char *save_toned(const raster *picture, GBytes *profile)
{
    VipsImage *image = raster_image(picture);
    if (picture->bands == 4) image->Type = VIPS_INTERPRETATION_CMYK;
    if (profile)
        vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, g_bytes_get_data(profile, NULL),
                                 g_bytes_get_size(profile));
    return image_save(image, "a.tif");
}

static const struct {
    int bands, samples[4];
} tones[] = {{3, {170, 130, 90}},
             {1, {110}},
             {3, {20, 200, 30}}, /* No colour of sRGB's. */
             {4, {40, 70, 110, 0}},
             {4, {0, 30, 80, 60}}};

START_TEST(the_hole_takes_its_neighbours_own_values)
{
    raster picture = raster_black(WIDTH, HEIGHT, tones[_i].bands, 255);
    raster_fill(&picture, whole, tones[_i].samples);
    raster_fill(&picture, hole, (int[]){0, 0, 0, 255});
    g_autoptr(GBytes) profile = picture.bands < 4 ? make_profile(picture.bands) : NULL;
    const char *path = save_toned(&picture, profile);
    outcome result = restore_hole(path, "iterations=0");
    ck_assert_msg(result.report, "%s", result.err.detail);
    raster mended = raster_load(result.picture);
    for (int c = 0; c < picture.bands; c++)
        ck_assert_double_eq_tol(raster_mean(&mended, hole, c), tones[_i].samples[c], 2);
    stele_picture *after = open_picture(result.picture);
    ck_assert(!profile || g_bytes_equal(profile, after->records.profile));
    stele_picture_close(after);
    if (!profile)
        ck_assert_int_eq(restore_hole(path, "format=png").err.status, STELE_ERR_UNSUPPORTED);
}
END_TEST

START_TEST(cmyk_keeps_its_black_for_the_shadows)
{
    static const guint16 inks[][4] = {{9000, 20000, 30000, 0}, {40000, 45000, 50000, 42000}};
    stele_colour_space colour = {.channels = 4};
    stele_colour_manage(&colour, NULL, *inks, COUNT(inks));
    float rgb[3];
    guint16 back[4];
    stele_colour_to_rgb(&colour, inks[_i], 1, rgb);
    stele_colour_from_rgb(&colour, rgb, back);
    for (int c = 0; c < 4; c++)
        ck_assert_int_le(abs(back[c] - inks[_i][c]), 257);
}
END_TEST

/* The one converts by our own tables, and the other through libvips. */
START_TEST(the_working_copy_and_the_display_agree_on_srgb)
{
    raster samples = raster_random(WIDTH, HEIGHT, _i ? 1 : 3, 255, 1);
    g_autoptr(GBytes) profile = make_profile(samples.bands);
    stele_picture *picture = decode(open_picture(save_toned(&samples, profile)));
    raster shown = raster_load(image_save(stele_picture_display(picture), "shown.v"));
    stele_error err = {0};
    float rgb[3 * WIDTH * HEIGHT];
    ck_assert(!stele_picture_manage(picture, NULL, &err) &&
              !stele_picture_read(picture, whole, rgb, &err));
    double error = 0, change = 0;
    for (int i = 0; i < COUNT(rgb); i++) {
        error += fabsf(255 * rgb[i] - (float)shown.samples[i]);
        change += abs(shown.samples[i] - samples.samples[_i ? i / 3 : i]);
    }
    ck_assert_double_lt(error / COUNT(rgb), 1);
    ck_assert_double_gt(change / COUNT(rgb), 10);
    stele_picture_close(picture);
}
END_TEST

START_TEST(a_jpeg_2000_gives_a_box_or_a_smaller_level_alone)
{
    raster samples = raster_random(200, 130, 1, 255, 1);
    const char *path = raster_save(&samples, "a.jp2[lossless,tile_width=64,tile_height=64]");
    stele_picture *part = open_picture(path), *half = open_picture(path);
    ck_assert(stele_picture_narrow(part, (stele_box){60, 62, 10, 5}, 0));
    ck_assert(stele_picture_narrow(half, (stele_box){0, 0, 199, 130}, 1));
    float rgb[3];
    stele_error err = {0};
    ck_assert(!stele_picture_read(decode(part), (stele_box){9, 4, 1, 1}, rgb, &err));
    ck_assert_int_eq(lrintf(255 * rgb[0]), *raster_at(&samples, 69, 66));
    ck_assert(decode(half)->width == 100 && half->height == 65);
    stele_picture_close(half);
    stele_picture_close(part);
}
END_TEST

START_TEST(premultiplied_alpha_stays_in_a_tiff_and_is_divided_out_elsewhere)
{
    raster picture = raster_black(WIDTH, HEIGHT, 4, 255);
    raster_fill(&picture, whole, (int[]){40, 30, 20, 51});
    const char *path = raster_save(&picture, "a.tif[compression=lzw]");
    TIFF *tiff = TIFFOpen(path, "r+");
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (guint16[]){EXTRASAMPLE_ASSOCALPHA});
    ck_assert(TIFFRewriteDirectory(tiff));
    TIFFClose(tiff);
    ck_assert(file_holds(restore_hole(path, "iterations=0").picture, "\x28\x1e\x14\x33\x28"));
    raster straight = raster_load(restore_hole(path, "iterations=0 format=png").picture);
    ck_assert_int_le(abs(*raster_at(&straight, 0, 0) - 200), 1);
}
END_TEST

/* The file is sparse, so it takes no room on the disk either. */
START_TEST(a_gigabyte_is_read_only_where_it_is_needed)
{
    enum { SIDE = 13000, START = 4096 };
    const int fields[][2] = {{TIFFTAG_IMAGEWIDTH, SIDE},
                             {TIFFTAG_IMAGELENGTH, SIDE},
                             {TIFFTAG_BITSPERSAMPLE, 16},
                             {TIFFTAG_SAMPLESPERPIXEL, 3},
                             {TIFFTAG_COMPRESSION, COMPRESSION_NONE},
                             {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}};
    stele_tags tags = {0};
    for (int i = 0; i < COUNT(fields); i++)
        stele_tags_set(&tags, fields[i][0], TIFF_SHORT, 1, &(guint16){fields[i][1]});
    stele_tags_set(&tags, TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1, &(guint32){START});
    stele_tags_set(&tags, TIFFTAG_STRIPBYTECOUNTS, TIFF_LONG, 1, &(guint32){6 * SIDE * SIDE});
    g_autoptr(GBytes) head = stele_tags_write(&tags, false);
    stele_tags_release(&tags);
    const char *path = scratch_write("a.tif", g_bytes_get_data(head, NULL), g_bytes_get_size(head));
    ck_assert_int_eq(truncate(path, START + 6 * SIDE * SIDE), 0);

    g_setenv("TMPDIR", "/dev/null", TRUE); /* No copy of it can be made. */
    stele_picture *picture = decode(open_picture(path));
    float rgb[3] = {1};
    stele_error err = {0};
    struct rusage used;
    ck_assert(!stele_picture_read(picture, (stele_box){SIDE - 1, SIDE - 1, 1, 1}, rgb, &err) &&
              !*rgb);
    ck_assert(!getrusage(RUSAGE_SELF, &used) && used.ru_maxrss < 500 << 10);
    stele_picture_close(picture);
}
END_TEST

START_TEST(a_join_removes_the_step_and_fades_inward)
{
    raster samples = raster_mask(WIDTH, HEIGHT, whole);
    stele_picture *picture = decode(open_picture(raster_save(&samples, "a.png")));
    stele_region *rim = stele_region_box((stele_box){0, 0, 1, HEIGHT}),
                 *damage = stele_region_box((stele_box){1, 12, 20, 1});
    float guess[3 * HEIGHT] = {0}, pixels[3 * 20] = {0};
    stele_error err = {0};
    ck_assert(!stele_rim_join(pixels, damage, guess, rim, picture, 4, &err));
    ck_assert(pixels[0] > 0.95F && fabsf(pixels[3 * 3] - 0.5F) < 0.05F && pixels[3 * 12] == 0);
    stele_region_free(damage);
    stele_region_free(rim);
    stele_picture_close(picture);
}
END_TEST

TESTS(masters)
{
    tcase_add_loop_test(tests, any_layout_keeps_its_samples_depth_and_tags, 0, COUNT(layouts));
    tcase_add_test(tests, records_pass_from_format_to_format);
    tcase_add_loop_test(tests, what_is_left_out_is_named, 0, COUNT(omissions));
    tcase_add_loop_test(tests, broken_tags_are_passed_over_and_sound_ones_come_back, 0, 2);
    tcase_add_loop_test(tests, the_hole_takes_its_neighbours_own_values, 0, COUNT(tones));
    tcase_add_loop_test(tests, cmyk_keeps_its_black_for_the_shadows, 0, 2);
    tcase_add_loop_test(tests, the_working_copy_and_the_display_agree_on_srgb, 0, 2);
    tcase_add_test(tests, a_jpeg_2000_gives_a_box_or_a_smaller_level_alone);
    tcase_add_test(tests, premultiplied_alpha_stays_in_a_tiff_and_is_divided_out_elsewhere);
    tcase_add_test(tests, a_gigabyte_is_read_only_where_it_is_needed);
    tcase_add_test(tests, a_join_removes_the_step_and_fades_inward);
}
