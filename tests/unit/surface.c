/* Blank surface as it is laid, before the texture pass. */
#include <math.h>

#include "engine/image/boxes.h"
#include "engine/random.h"
#include "engine/work.h"
#include "tests/support/pictures.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 640, HEIGHT = 480, LETTER = 40, CUT = 50 };
static const int STONE[] = {170, 150, 120};
static const double GRAIN = 4.9; /* The deviation of raster_stone's. */
static const stele_box HOLE = {200, 170, 200, 140};

typedef struct {
    const raster *picture, *exemplar;
    stele_box damage;
    int seed, letter_height;
    bool strip;
} job;

/* The picture with its damage filled. */
static raster lay(job j)
{
    const raster *picture = j.picture;
    raster mask = raster_mask(picture->width, picture->height, j.damage);
    stele_file exemplar = {j.exemplar ? raster_save(j.exemplar, "other.png") : NULL, "other.png"};
    stele_request request = {.image = {raster_save(picture, "image.png"), "image.png"},
                             .mask = {raster_save(&mask, "mask.png"), "mask.png"},
                             .exemplars = &exemplar,
                             .exemplar_count = j.exemplar != NULL};
    stele_options_init(&request.options);
    request.options.seed = j.seed;
    request.options.letter_height = j.letter_height ? j.letter_height : LETTER;
    request.options.surface = j.strip ? STELE_SURFACE_STRIP : STELE_SURFACE_AUTO;

    stele_error err;
    stele_work work;
    stele_work_begin(&work, &request, NULL);
    bool failed = stele_work_read(&work, &err) || stele_work_assess(&work, &err) ||
                  stele_work_see(&work, &err) || stele_work_lay_surface(&work, &err) ||
                  stele_work_mend_backdrop(&work, &err);
    ck_assert_msg(!failed && !stele_work_light(&work, &err), "%s", err.detail);
    for (size_t i = 0; i < stele_plane_area(work.fill.surface); i++)
        if (!isfinite(work.fill.surface[0].values[i])) ck_abort_msg("not finite");

    raster out = raster_load(request.image.path);
    const float *pixel = work.pixels;
    for (int y = j.damage.y; y < j.damage.y + j.damage.height; y++)
        for (int i = 0; i < 3 * j.damage.width; i++)
            raster_at(&out, j.damage.x, y)[i] = (int)lroundf(255 * *pixel++);
    stele_work_end(&work);
    return out;
}

/* The mean product of the red's departures from its mean, at each pixel and one at an offset. */
static double covariance(const raster *picture, stele_box box, int across, int down)
{
    double mean = raster_mean(picture, box, 0), sum = 0;
    box.width -= across, box.height -= down;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            sum += (*raster_at(picture, x, y) - mean) *
                   (*raster_at(picture, x + across, y + down) - mean);
    return sum / stele_box_area(box);
}

/* No square as small as a stroke's width has a fifth of its contrast with the bare stone. */
static void assert_blank(const raster *picture, stele_box box)
{
    enum { SIDE = 5 };
    double worst = 0;
    for (int y = box.y; y + SIDE <= box.y + box.height; y++)
        for (int x = box.x; x + SIDE <= box.x + box.width; x++)
            for (int c = 0; c < 3; c++)
                worst = fmax(
                    worst, fabs(raster_mean(picture, (stele_box){x, y, SIDE, SIDE}, c) - STONE[c]));
    ck_assert_double_lt(worst, CUT / 5.0);
}

START_TEST(it_has_the_blank_stones_tone_and_grain_and_no_stroke)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, STONE, _i);
    raster out = lay((job){&picture, .damage = HOLE, .seed = _i, .strip = _i % 2});
    assert_blank(&out, HOLE);
    for (int c = 0; c < 3; c++)
        ck_assert_double_eq_tol(raster_mean(&out, HOLE, c), STONE[c], 1);
    ck_assert_double_eq_tol(sqrt(covariance(&out, HOLE, 0, 0)), GRAIN, 0.1 * GRAIN);
}
END_TEST

START_TEST(red_paint_as_light_as_the_stone_is_not_copied)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, STONE, 0);
    for (int *rgb = picture.samples; rgb < picture.samples + 3 * WIDTH * HEIGHT; rgb += 3)
        if (rgb[0] < STONE[0] - CUT / 2) rgb[0] += 2 * CUT, rgb[1] += CUT / 2, rgb[2] += CUT / 2;
    raster out = lay((job){&picture, .damage = HOLE});
    assert_blank(&out, HOLE);
}
END_TEST

START_TEST(only_the_strip_repeats)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, STONE, 0);
    raster out = lay((job){&picture, .damage = HOLE, .strip = _i});
    double most = 0;
    for (int shift = 2; shift < 100; shift++)
        most = fmax(most, fmax(covariance(&out, HOLE, shift, 0), covariance(&out, HOLE, 0, shift)));
    most /= covariance(&out, HOLE, 0, 0);
    ck_assert_msg(_i ? most > 0.7 : most < 0.15, "%f", most);
}
END_TEST

START_TEST(the_seed_alone_decides)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, STONE, 0);
    raster first = lay((job){&picture, .damage = HOLE}),
           again = lay((job){&picture, .damage = HOLE});
    raster other = lay((job){&picture, .damage = HOLE, .seed = 1});
    ck_assert_int_eq(raster_changes_outside(&first, &again, (stele_box){0}), 0);
    ck_assert_int_gt(raster_changes_outside(&first, &other, (stele_box){0}),
                     stele_box_area(HOLE) / 2);
}
END_TEST

/* They run across, and then down. */
START_TEST(fibres_keep_their_direction)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, STONE, 0);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            stele_random fibre = {(_i ? x : y) / 2};
            int shade = stele_random_below(&fibre, 21) - 10;
            for (int c = 0; c < 3; c++)
                raster_at(&picture, x, y)[c] += shade;
        }
    raster out = lay((job){&picture, .damage = HOLE});
    double along = covariance(&out, HOLE, _i ? 0 : 16, _i ? 16 : 0);
    double athwart = covariance(&out, HOLE, _i ? 16 : 0, _i ? 0 : 16);
    ck_assert_double_gt(along, 0.2 * covariance(&out, HOLE, 0, 0));
    ck_assert_double_gt(along, 3 * fabs(athwart));
}
END_TEST

static raster stone_on_black(void)
{
    raster picture = raster_stone(WIDTH, HEIGHT, LETTER, STONE, 0);
    raster_fill(&picture, (stele_box){400, 0, 240, HEIGHT}, (int[]){0, 0, 0});
    return picture;
}

START_TEST(it_goes_on_past_a_broken_edge)
{
    raster picture = stone_on_black();
    stele_box lost = {396, 100, 200, 376};
    raster out = lay((job){&picture, .damage = lost});
    assert_blank(&out, lost);
}
END_TEST

START_TEST(a_scratch_over_the_backdrop_is_not_made_stone)
{
    raster picture = stone_on_black();
    raster out = lay((job){&picture, .damage = {100, 230, 500, 6}});
    assert_blank(&out, (stele_box){100, 230, 280, 6});
    ck_assert_double_lt(raster_mean(&out, (stele_box){420, 230, 180, 6}, 0), 10);
}
END_TEST

START_TEST(an_exemplar_gives_grain_where_the_picture_has_too_little)
{
    raster picture = raster_black(200, 120, 3, 255);
    raster_fill(&picture, (stele_box){0, 0, 200, 120}, STONE);
    raster exemplar = raster_stone(WIDTH, HEIGHT, LETTER, (int[]){100, 100, 100}, 0);
    stele_box nearly_all = {0, 0, 195, 120};
    raster out = lay((job){&picture, &exemplar, .damage = nearly_all});
    assert_blank(&out, nearly_all);
    ck_assert_double_gt(sqrt(covariance(&out, nearly_all, 0, 0)), GRAIN / 2);
}
END_TEST

START_TEST(any_size_keeps_an_even_colour)
{
    stele_random random = {_i};
    int width = 2 + stele_random_below(&random, 2 << (_i % 8));
    int height = 1 + stele_random_below(&random, 2 << (_i / 4));
    raster picture = raster_black(width, height, 3, 255);
    raster_fill(&picture, (stele_box){0, 0, width, height}, STONE);
    stele_box damage = {0, stele_random_below(&random, height),
                        1 + stele_random_below(&random, width - 1), 0};
    damage.height = height - damage.y;
    raster out = lay((job){&picture, .damage = damage, .strip = _i % 3 == 0,
                           .letter_height = 4 << stele_random_below(&random, 8)});
    ck_assert_int_eq(raster_changes_outside(&picture, &out, (stele_box){0}), 0);
}
END_TEST

TESTS(surface)
{
    tcase_add_loop_test(tests, it_has_the_blank_stones_tone_and_grain_and_no_stroke, 0, 6);
    tcase_add_test(tests, red_paint_as_light_as_the_stone_is_not_copied);
    tcase_add_loop_test(tests, only_the_strip_repeats, 0, 2);
    tcase_add_test(tests, the_seed_alone_decides);
    tcase_add_loop_test(tests, fibres_keep_their_direction, 0, 2);
    tcase_add_test(tests, it_goes_on_past_a_broken_edge);
    tcase_add_test(tests, a_scratch_over_the_backdrop_is_not_made_stone);
    tcase_add_test(tests, an_exemplar_gives_grain_where_the_picture_has_too_little);
    tcase_add_loop_test(tests, any_size_keeps_an_even_colour, 0, 32);
}
