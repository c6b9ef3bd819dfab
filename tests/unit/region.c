/* Regions and their tables against plain bitmaps, on seeded shapes. */
#include <stdlib.h>

#include "engine/random.h"
#include "kernels/index.h"
#include "tests/support/tests.h"

enum { WIDTH = 301, HEIGHT = 23 };

typedef struct {
    bool at[HEIGHT][WIDTH];
} bitmap;

static bool has(const bitmap *bits, int x, int y)
{
    return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT && bits->at[y][x];
}

/* From specks to runs that cross the whole grid. */
static stele_region *draw(bitmap *bits, int seed)
{
    stele_random random = {(uint64_t)seed};
    stele_region *region = stele_region_new();
    int rarity = 2 << stele_random_below(&random, 10);
    bool on = false;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            on ^= stele_random_below(&random, rarity) == 0;
            bits->at[y][x] = on;
            if (on) ck_assert(stele_region_add(region, y, x, x + 1));
        }
    return region;
}

/* The position's number in the region, or -1. */
static int number_of(const stele_region *region, int x, int y)
{
    size_t i = stele_region_seek(region, x, y);
    if (i == region->run_count || region->runs[i].y != y || region->runs[i].x0 > x) return -1;
    return (int)region->runs[i].first + x - region->runs[i].x0;
}

/* Also that positions are numbered in reading order. Frees the region. */
static void assert_equals(stele_region *region, const bitmap *want)
{
    int count = 0, wrong = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            wrong += number_of(region, x, y) != (want->at[y][x] ? count++ : -1);
    ck_assert_int_eq(wrong, 0);
    ck_assert_uint_eq(region->area, (size_t)count);
    stele_region_free(region);
}

static bool any_in(const bitmap *bits, int left, int top, int edge)
{
    for (int i = 0; i < edge * edge; i++)
        if (has(bits, left + i % edge, top + i / edge)) return true;
    return false;
}

START_TEST(set_operations_match_bitmaps)
{
    bitmap a, b, either, both, only;
    stele_region *first = draw(&a, _i), *second = draw(&b, _i + 100);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            either.at[y][x] = a.at[y][x] || b.at[y][x];
            both.at[y][x] = a.at[y][x] && b.at[y][x];
            only.at[y][x] = a.at[y][x] && !b.at[y][x];
        }
    assert_equals(stele_region_union(first, second), &either);
    assert_equals(stele_region_intersect(first, second), &both);
    assert_equals(stele_region_subtract(first, second), &only);
    stele_region_free(first);
    stele_region_free(second);
}
END_TEST

START_TEST(changes_of_size_match_bitmaps)
{
    bitmap a, dilated, shrunk, enlarged;
    stele_region *region = draw(&a, _i);
    int reach = _i % 7, factor = 1 + _i % 4;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            dilated.at[y][x] = any_in(&a, x - reach, y - reach, 2 * reach + 1);
            shrunk.at[y][x] = any_in(&a, x * factor, y * factor, factor);
            enlarged.at[y][x] = a.at[y / factor][x / factor];
        }
    assert_equals(stele_region_dilate(region, reach, WIDTH, HEIGHT), &dilated);
    assert_equals(stele_region_shrink(region, factor), &shrunk);
    stele_region_replace(&region, stele_region_enlarge(region, factor));
    assert_equals(stele_region_clip(region, (stele_box){0, 0, WIDTH, HEIGHT}), &enlarged);
    stele_region_free(region);
}
END_TEST

static int row_of(stele_layout layout, int x, int y)
{
    int live = number_of(layout.live, x, y), fixed = number_of(layout.fixed, x, y);
    return live >= 0 || fixed < 0 ? live : (int)layout.live->area + fixed;
}

START_TEST(tables_name_each_position_s_row)
{
    bitmap bits;
    stele_region *live = draw(&bits, _i), *fixed = draw(&bits, _i + 100);
    stele_region *tiles = draw(&bits, _i + 200);
    stele_region_replace(&fixed, stele_region_subtract(fixed, live));
    stele_layout layout = {live, fixed};
    int edge = 1 << _i % 3, halo = _i % 2, side = edge + 2 * halo, wrong = 0;
    int *table = stele_index_tiles(layout, tiles, edge, halo), *entry = table;
    int *parents = stele_index_parents(layout, tiles), *parent = parents;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            if (!bits.at[y][x]) continue;
            wrong += *parent++ != row_of(layout, x / 2, y / 2);
            for (int i = 0; i < side * side; i++)
                wrong += *entry++ !=
                         row_of(layout, x * edge - halo + i % side, y * edge - halo + i / side);
        }
    ck_assert_int_eq(wrong, 0);
    free(table);
    free(parents);
    stele_region_free(live);
    stele_region_free(fixed);
    stele_region_free(tiles);
}
END_TEST

TESTS(region)
{
    tcase_add_loop_test(tests, set_operations_match_bitmaps, 0, 20);
    tcase_add_loop_test(tests, changes_of_size_match_bitmaps, 0, 20);
    tcase_add_loop_test(tests, tables_name_each_position_s_row, 0, 18);
}
