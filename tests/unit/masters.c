/* Archives' files: TIFF's layouts and depths, JPEG 2000's levels, and great size. */
#include <sys/resource.h>
#include <tiffio.h>
#include <unistd.h>

#include "engine/random.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 40, HEIGHT = 24, TILE = 16 };

static const stele_box hole = {14, 8, 10, 6}, whole = {0, 0, WIDTH, HEIGHT};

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
    outcome result = restore_hole(save_tiff(how, &picture), hole, "iterations=0");
    ck_assert_msg(result.report, "%s", result.err.detail);
    stele_picture *after = picture_decode(picture_open(result.picture));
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

START_TEST(a_jpeg_2000_gives_a_box_or_a_smaller_level_alone)
{
    raster samples = raster_random(200, 130, 1, 255, 1);
    const char *path = raster_save(&samples, "a.jp2[lossless,tile_width=64,tile_height=64]");
    stele_picture *part = picture_open(path), *half = picture_open(path);
    ck_assert(stele_picture_narrow(part, (stele_box){60, 62, 10, 5}, 0));
    ck_assert(stele_picture_narrow(half, (stele_box){0, 0, 199, 130}, 1));
    float rgb[3];
    stele_error err = {0};
    ck_assert(!stele_picture_read(picture_decode(part), (stele_box){9, 4, 1, 1}, rgb, &err));
    ck_assert_int_eq(lrintf(255 * rgb[0]), *raster_at(&samples, 69, 66));
    ck_assert(picture_decode(half)->width == 100 && half->height == 65);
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
    ck_assert(file_holds(restore_hole(path, hole, "iterations=0").picture, "\x28\x1e\x14\x33\x28"));
    raster straight = raster_load(restore_hole(path, hole, "iterations=0 format=png").picture);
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
    stele_picture *picture = picture_decode(picture_open(path));
    float rgb[3] = {1};
    stele_error err = {0};
    struct rusage used;
    ck_assert(!stele_picture_read(picture, (stele_box){SIDE - 1, SIDE - 1, 1, 1}, rgb, &err) &&
              !*rgb);
    ck_assert(!getrusage(RUSAGE_SELF, &used) && used.ru_maxrss < 500 << 10);
    stele_picture_close(picture);
}
END_TEST

TESTS(masters)
{
    tcase_add_loop_test(tests, any_layout_keeps_its_samples_depth_and_tags, 0, COUNT(layouts));
    tcase_add_loop_test(tests, broken_tags_are_passed_over_and_sound_ones_come_back, 0, 2);
    tcase_add_test(tests, a_jpeg_2000_gives_a_box_or_a_smaller_level_alone);
    tcase_add_test(tests, premultiplied_alpha_stays_in_a_tiff_and_is_divided_out_elsewhere);
    tcase_add_test(tests, a_gigabyte_is_read_only_where_it_is_needed);
}
