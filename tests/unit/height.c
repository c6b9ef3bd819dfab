#include "engine/letters/height.h"
#include "engine/random.h"
#include "tests/support/lettering.h"
#include "tests/support/tests.h"

static stele_height measure(const stele_plane *grey, const stele_plane *damage)
{
    stele_height height;
    stele_error err;
    ck_assert_int_eq(stele_height_measure(&height, grey, damage, &err), STELE_OK);
    ck_assert(height.pixels > 0 && height.confidence >= 0 && height.confidence <= 1);
    return height;
}

static void expect_height(stele_height got, float want)
{
    ck_assert_msg(got.sure && fabsf(got.pixels / want - 1) < 0.12F,
                  "measured %g with confidence %g, for %g", got.pixels, got.confidence, want);
}

static void paste(stele_plane *onto, const stele_plane *piece, int left, int top)
{
    for (int y = 0; y < piece->height; y++)
        for (int x = 0; x < piece->width; x++)
            stele_plane_row(onto, top + y)[left + x] = stele_plane_row(piece, y)[x];
}

static lettering random_lettering(int seed)
{
    stele_random random = {seed};
    lettering design = {.finish = seed % FINISHES, .greek = seed % 2, .seed = seed};
    design.height = 14 * exp2f(2 * stele_random_uniform(&random));
    design.lines = 2 + stele_random_below(&random, 5);
    design.letters = 10 + stele_random_below(&random, 10);
    design.angle = 0.6F * (stele_random_uniform(&random) - 0.5F);
    return design;
}

START_TEST(any_finish_size_and_slant)
{
    lettering design = random_lettering(_i);
    stele_plane grey = lettering_draw(design);
    expect_height(measure(&grey, NULL), design.height);
    stele_plane_release(&grey);
}
END_TEST

static const lettering extremes[] = {
    {.height = 10, .lines = 12, .letters = 40},
    {.height = 40, .lines = 1, .letters = 12, .finish = CARVED},
    {.height = 200, .lines = 1, .letters = 5},
    {.height = 30, .lines = 5, .letters = 14, .angle = (float)M_PI_2},
};

START_TEST(tiny_huge_single_and_sideways)
{
    stele_plane grey = lettering_draw(extremes[_i]);
    expect_height(measure(&grey, NULL), extremes[_i].height);
    stele_plane_release(&grey);
}
END_TEST

START_TEST(height_follows_a_resize)
{
    lettering design = random_lettering(100 + _i);
    design.height = 40;
    stele_plane grey = lettering_draw(design);
    float before = measure(&grey, NULL).pixels, zoom = 0.45F + 0.17F * _i;
    stele_plane_replace(&grey, stele_plane_resize(&grey, grey.width * zoom, grey.height * zoom));
    ck_assert_float_eq_tol(measure(&grey, NULL).pixels / before / zoom, 1, 0.06);
    stele_plane_release(&grey);
}
END_TEST

START_TEST(a_backdrop_and_a_ruler_do_not_count)
{
    stele_plane stone =
        lettering_draw((lettering){30, .lines = 4, .letters = 12, .finish = CARVED});
    stele_plane photograph = stele_plane_new(900, 700);
    paste(&photograph, &stone, 200, 150);
    for (int y = 600; y < 612; y++)
        for (int x = 200; x < 600; x++)
            stele_plane_row(&photograph, y)[x] = x / 20 % 2 ? 1 : 0.2F;
    expect_height(measure(&photograph, NULL), 30);
    stele_plane_release(&photograph);
    stele_plane_release(&stone);
}
END_TEST

START_TEST(damage_is_ignored)
{
    stele_plane grey = lettering_draw((lettering){60, .lines = 6, .letters = 12});
    stele_plane decoy = lettering_draw((lettering){20, .lines = 14, .letters = 36});
    stele_plane damage = stele_plane_new(grey.width, grey.height);
    paste(&grey, &decoy, 0, 0);
    ck_assert_float_lt(measure(&grey, NULL).pixels, 30);
    for (size_t i = 0; i < (size_t)decoy.height * grey.width; i++)
        damage.values[i] = 1;
    expect_height(measure(&grey, &damage), 60);

    for (size_t i = 0; i < stele_plane_area(&damage); i++)
        damage.values[i] = 1;
    ck_assert_float_eq(measure(&grey, &damage).confidence, 0);
    stele_plane_release(&damage);
    stele_plane_release(&decoy);
    stele_plane_release(&grey);
}
END_TEST

static const struct {
    int width, height;
    float grain, blur;
} blanks[] = {
    {1, 1, 0, 0},        {5, 5, 0.2F, 0},     {3000, 2, 0.2F, 0},  {9, 3000, 0.2F, 0},
    {67, 53, 0.2F, 0},   {600, 400, 0, 0},    {600, 400, 0.2F, 0}, {600, 400, 0.3F, 1},
    {600, 400, 0.6F, 2}, {600, 400, 1.2F, 4}, {600, 400, 2, 8},    {600, 400, 4, 16},
};

START_TEST(nothing_is_sure_without_letters)
{
    stele_random random = {_i};
    stele_plane grey = stele_plane_new(blanks[_i].width, blanks[_i].height);
    for (size_t i = 0; i < stele_plane_area(&grey); i++)
        grey.values[i] = 0.5F + blanks[_i].grain * stele_random_normal(&random);
    stele_plane_replace(&grey, stele_plane_blur(&grey, blanks[_i].blur));
    ck_assert(!measure(&grey, NULL).sure);
    stele_plane_release(&grey);
}
END_TEST

TESTS(height)
{
    tcase_add_loop_test(tests, any_finish_size_and_slant, 0, 24);
    tcase_add_loop_test(tests, tiny_huge_single_and_sideways, 0, COUNT(extremes));
    tcase_add_loop_test(tests, height_follows_a_resize, 0, 8);
    tcase_add_test(tests, a_backdrop_and_a_ruler_do_not_count);
    tcase_add_test(tests, damage_is_ignored);
    tcase_add_loop_test(tests, nothing_is_sure_without_letters, 0, COUNT(blanks));
}
