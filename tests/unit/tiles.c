/* IIIF views: what a path asks for, and the pixels that it gets. */
#include <stdio.h>
#include <unistd.h>
#include <vips/vips.h>

#include "engine/tiles/cache.h"
#include "engine/watch.h"
#include "tests/support/pictures.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

/* On a picture of 300 x 200. */
static const struct {
    const char *path;
    stele_box region;
    int width, height;
} sound[] = {
    {"full/max/0/default.jpg", {0, 0, 300, 200}, 300, 200},
    {"square/100,/0/color.png", {50, 0, 200, 200}, 100, 100},
    {"125,15,200,200/max/360/gray.jpg", {125, 15, 175, 185}, 175, 185},
    {"pct:41.6,7.5,40,70/,70/!90/default.jpg", {125, 15, 120, 140}, 60, 70},
    {"full/pct:50/0/default.jpg", {0, 0, 300, 200}, 150, 100},
    {"full/225,100/0/default.jpg", {0, 0, 300, 200}, 225, 100},
    {"full/!225,100/0/default.jpg", {0, 0, 300, 200}, 150, 100},
    {"full/!900,900/0/default.jpg", {0, 0, 300, 200}, 300, 200},
    {"full/^!360,360/0/default.jpg", {0, 0, 300, 200}, 360, 240},
    {"square/^max/0/default.jpg", {50, 0, 200, 200}, 5000, 5000},
    {"0,0,300,1/10,/0/default.jpg", {0, 0, 300, 1}, 10, 1},
    {"0,0,99999999999999999999,9/max/0/default.jpg", {0, 0, 300, 9}, 300, 9},
};

START_TEST(a_path_names_a_region_and_a_size)
{
    stele_iiif_view view;
    stele_error err = {0};
    ck_assert_msg(!stele_iiif_parse(&view, sound[_i].path, 300, 200, &err), "%s", err.detail);
    ck_assert_mem_eq(&view.region, &sound[_i].region, sizeof view.region);
    ck_assert_int_eq(view.width, sound[_i].width);
    ck_assert_int_eq(view.height, sound[_i].height);
}
END_TEST

static const struct {
    const char *path, *blamed;
} unsound[] = {
    {"full/max/0", "path"},
    {"300,0,5,5/max/0/default.jpg", "region"},
    {"0,0,0,5/max/0/default.jpg", "region"},
    {"-1,0,5,5/max/0/default.jpg", "region"},
    {"0,0,5,/max/0/default.jpg", "region"},
    {"0,0,5.5,5/max/0/default.jpg", "region"},
    {"full/full/0/default.jpg", "size"},
    {"full/301,/0/default.jpg", "size"},
    {"full/,/0/default.jpg", "size"},
    {"full/0,/0/default.jpg", "size"},
    {"full/!0,5/0/default.jpg", "size"},
    {"full/1e2,/0/default.jpg", "size"},
    {"full/^9000,/0/default.jpg", "size"},
    {"full/max/45/default.jpg", "rotation"},
    {"full/max//default.jpg", "rotation"},
    {"full/max/0/sepia.jpg", "quality"},
    {"full/max/0/default.gif", "format"},
};

START_TEST(a_bad_path_blames_its_parameter)
{
    stele_iiif_view view;
    stele_error err = {0};
    ck_assert_int_eq(stele_iiif_parse(&view, unsound[_i].path, 300, 200, &err), STELE_ERR_SYNTAX);
    ck_assert_str_eq(err.input, unsound[_i].blamed);
}
END_TEST

START_TEST(max_keeps_within_the_limits)
{
    GRand *random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        int width = g_rand_int_range(random, 1, 100000), height = g_rand_int_range(random, 1, 5000);
        stele_iiif_view view;
        stele_error err = {0};
        const char *path = i % 2 ? "full/max/0/default.jpg" : "full/^max/0/default.jpg";
        ck_assert_msg(!stele_iiif_parse(&view, path, width, height, &err), "%s", err.detail);
    }
    g_rand_free(random);
}
END_TEST

/* The file's name serves as its hash. */
static stele_status render(stele_iiif_view *view, stele_tile_cache *cache, const char *name,
                           const char *wanted, stele_error *err)
{
    int width = 0, height = 0;
    stele_file file = {.path = scratch_path(name)};
    if (stele_tile_cache_admit(cache, name, &file, &width, &height, err) ||
        stele_iiif_parse(view, wanted, width, height, err))
        return err->status;
    unlink(scratch_path("view"));
    return stele_tile_cache_render(cache, view, scratch_path("view"), err);
}

/* Deletes the file, which the cache needs no more unless it has let the picture go. */
static bool still_has(stele_tile_cache *cache, const char *name)
{
    stele_file file = {.path = scratch_path(name)};
    unlink(file.path);
    return !stele_tile_cache_admit(cache, name, &file, &(int){0}, &(int){0}, &(stele_error){0});
}

static raster look(stele_tile_cache *cache, const char *name, const char *wanted)
{
    stele_iiif_view view = {0};
    stele_error err = {0};
    ck_assert_msg(!render(&view, cache, name, wanted, &err), "%s: %s", wanted, err.detail);
    raster seen = raster_load(scratch_path("view"));
    ck_assert_int_eq(view.quarter_turns % 2 ? seen.height : seen.width, view.width);
    ck_assert_int_eq(view.quarter_turns % 2 ? seen.width : seen.height, view.height);
    return seen;
}

START_TEST(full_resolution_is_exact_however_it_is_turned)
{
    raster picture = raster_random(67, 53, 3, 255, 1);
    rename(raster_save(&picture, "a.png"), scratch_path("a"));
    stele_tile_cache *cache = &(stele_tile_cache){0};
    raster plain = look(cache, "a", "5,7,40,30/max/0/default.png");
    raster turned = look(cache, "a", "5,7,40,30/max/!90/default.png");
    for (int y = 0; y < 30; y++)
        for (int x = 0; x < 40; x++) {
            const int *pixel = raster_at(&picture, 5 + x, 7 + y);
            ck_assert_mem_eq(raster_at(&plain, x, y), pixel, 3 * sizeof *pixel);
            ck_assert_mem_eq(raster_at(&turned, 29 - y, 39 - x), pixel, 3 * sizeof *pixel);
        }
    raster bitonal = look(cache, "a", "full/max/0/bitonal.png");
    ck_assert_int_eq(bitonal.bands, 1);
    ck_assert_int_eq(*raster_at(&bitonal, 9, 9) % 255, 0);
    stele_tile_cache_forget(cache, INFINITY);
}
END_TEST

/* Red says where a pixel is across, and green where it is down. */
static raster ramps(int width, int height)
{
    raster picture = raster_black(width, height, 3, 65535);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            raster_at(&picture, x, y)[0] = 65535 * x / width;
            raster_at(&picture, x, y)[1] = 65535 * y / height;
        }
    return picture;
}

static const char *const masters[] = {"a.png", "a.tif[tile]", "a.jp2[lossless]"};

START_TEST(any_view_shows_its_region)
{
    enum { WIDTH = 331, HEIGHT = 207 };
    raster picture = ramps(WIDTH, HEIGHT);
    rename(raster_save(&picture, masters[_i]), scratch_path("a"));
    stele_tile_cache *cache = &(stele_tile_cache){0};
    GRand *random = g_rand_new_with_seed(2);
    for (int i = 0; i < 12; i++) {
        int x = g_rand_int_range(random, 0, WIDTH - 64), width = MIN(64 + 20 * i, WIDTH - x);
        int y = g_rand_int_range(random, 0, HEIGHT - 64), height = HEIGHT - y;
        int size = g_rand_int_range(random, 8, width >> i % 3);
        raster seen =
            look(cache, "a",
                 keep(g_strdup_printf("%d,%d,%d,%d/%d,/0/default.png", x, y, width, height, size)));
        stele_box all = {0, 0, seen.width, seen.height};
        double pixel = (double)width / size + 2;
        ck_assert_double_eq_tol(raster_mean(&seen, all, 0) / 255 * WIDTH, x + width / 2.0, pixel);
        ck_assert_double_eq_tol(raster_mean(&seen, all, 1) / 255 * HEIGHT, y + height / 2.0, pixel);
    }
    look(cache, "a", "full/1,1/0/default.jpg");
    look(cache, "a", "330,206,1,1/^9,9/0/default.jpg");
    g_rand_free(random);
    stele_tile_cache_forget(cache, INFINITY);
}
END_TEST

/* Too large to be decoded whole for one tile. */
START_TEST(a_tile_of_a_large_jpeg_2000_is_exact)
{
    raster corner = raster_random(40, 30, 1, 255, 3);
    VipsImage *small = raster_image(&corner), *large = NULL;
    ck_assert(!vips_embed(small, &large, 2050, 2060, 2100, 2100, NULL));
    g_object_unref(small);
    image_save(large, "a.jp2[lossless]");
    stele_tile_cache *cache = &(stele_tile_cache){0};
    raster seen = look(cache, "a.jp2", "2050,2060,40,30/max/0/default.png");
    for (int i = 0; i < 40 * 30; i++)
        ck_assert_int_eq(*raster_at(&seen, i % 40, i / 40), corner.samples[i]);
    stele_tile_cache_forget(cache, INFINITY);
}
END_TEST

/* Larger than is decoded into memory. The file is sparse, and so all black. */
START_TEST(a_tile_of_an_uncompressed_master_needs_no_copy_of_it)
{
    enum { SIDE = 9000, START = 200 };
    static const int tags[][2] = {{256, SIDE}, {257, SIDE}, {258, 8},
                                  {259, 1},    {262, 1},    {273, START}};
    ck_assert(!truncate(tiff_of_tags("a.tif", tags, COUNT(tags), START), START + SIDE * SIDE));
    g_setenv("TMPDIR", "/dev/null", TRUE);
    stele_tile_cache *cache = &(stele_tile_cache){0};
    raster seen = look(cache, "a.tif", "8990,8990,10,10/max/0/default.png");
    ck_assert_int_eq(*raster_at(&seen, 9, 9), 0);
    stele_tile_cache_forget(cache, INFINITY);
}
END_TEST

START_TEST(the_picture_unused_longest_goes_first)
{
    raster picture = raster_random(40, 40, 3, 255, 1);
    stele_tile_cache *cache = &(stele_tile_cache){.most_bytes = (uint64_t)2 * 40 * 40 * 3};
    static const char *const names[] = {"a.png", "b.png", "a.png", "c.png"};
    for (int i = 0; i < COUNT(names); i++) {
        if (i != 2) raster_save(&picture, names[i]);
        look(cache, names[i], "full/max/0/default.jpg");
    }
    ck_assert(still_has(cache, "a.png"));
    ck_assert(!still_has(cache, "b.png"));
    double between = stele_now();
    look(cache, "c.png", "full/max/0/default.jpg");
    stele_tile_cache_forget(cache, between);
    ck_assert(!still_has(cache, "a.png"));
    ck_assert(still_has(cache, "c.png"));
    stele_tile_cache_forget(cache, INFINITY);
}
END_TEST

START_TEST(half_a_picture_is_refused_and_forgotten)
{
    raster picture = raster_random(90, 90, 3, 255, 1);
    size_t size = 0;
    const char *bytes = read_file(raster_save(&picture, "whole.jpg"), &size);
    scratch_write("half.jpg", bytes, size / 2);
    stele_tile_cache *cache = &(stele_tile_cache){0};
    stele_iiif_view view;
    stele_error err = {0};
    ck_assert_int_eq(render(&view, cache, "half.jpg", "full/9,/0/default.jpg", &err),
                     STELE_ERR_INPUT);
    ck_assert(!still_has(cache, "half.jpg"));
    stele_tile_cache_forget(cache, INFINITY);
}
END_TEST

TESTS(tiles)
{
    tcase_add_loop_test(tests, a_path_names_a_region_and_a_size, 0, COUNT(sound));
    tcase_add_loop_test(tests, a_bad_path_blames_its_parameter, 0, COUNT(unsound));
    tcase_add_test(tests, max_keeps_within_the_limits);
    tcase_add_test(tests, full_resolution_is_exact_however_it_is_turned);
    tcase_add_loop_test(tests, any_view_shows_its_region, 0, COUNT(masters));
    tcase_add_test(tests, a_tile_of_a_large_jpeg_2000_is_exact);
    tcase_add_test(tests, a_tile_of_an_uncompressed_master_needs_no_copy_of_it);
    tcase_add_test(tests, the_picture_unused_longest_goes_first);
    tcase_add_test(tests, half_a_picture_is_refused_and_forgotten);
}
