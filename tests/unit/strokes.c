#include "engine/fill/strokes.h"

#include <omp.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "tests/support/tablet.h"
#include "tests/support/tests.h"

enum { HEIGHT = 48 };

/* Letters are numbered from 0, without spaces: the lines begin at 0, 11, 22 and 32. */
static const char text[] = "MARTI DEO SOL\nHONOR ET VALE\nSORORI    ERAT\nHEREDI DATVM";

static const harm wear = {.kept = 0.5F, .grain = 0.05F};
static const harm chip = {.grain = 0.015F, .blots = 0.02F, .tone = -0.12F};

static tablet *sound_tablet(int seed)
{
    return tablet_write((lettering){HEIGHT, 4, 13, .finish = seed % FINISHES, .seed = seed}, text);
}

static stele_box around(const tablet *t, int first, int last)
{
    stele_box box = t->boxes[first];
    box.width = t->boxes[last].x + t->boxes[last].width - box.x;
    return stele_box_grow(box, 3);
}

static void mend(tablet *t, stele_traces traces)
{
    ck_assert_int_eq(tablet_mend(t, traces, NULL), STELE_OK);
    const stele_field *field = &t->fields[0];
    int wrong = 0;
    for (size_t i = 0; i < stele_plane_area(&field->grey); i++) {
        float result = t->fill.detail[0].values[i], most = field->damage.values[i];
        float strokes = t->fill.strokes.values[i], worn = t->fill.worn.values[i];
        wrong += !(most > 0 ? fabsf(result) < 1 : result == field->grey.values[i]);
        wrong += !(strokes >= 0 && strokes <= most && worn >= 0 && worn <= most);
    }
    ck_assert_int_eq(wrong, 0);
}

static void scratch_through(tablet *t, int letter, float angle)
{
    stele_box box = t->boxes[letter];
    tablet_scratch(t, stele_box_x(box), stele_box_y(box), angle, HEIGHT / 6.0F);
}

START_TEST(crossing_scratches_are_mended)
{
    tablet *t = sound_tablet(_i);
    scratch_through(t, 13, 0.1F + 0.3F * stele_random_uniform(&t->random));
    scratch_through(t, 13, -0.3F - 0.7F * stele_random_uniform(&t->random));
    mend(t, STELE_TRACES_JUDGED);
    stele_box all = stele_plane_box(&t->truth);
    ck_assert_float_gt(tablet_likeness(t, all), 0.88F);
    ck_assert_float_gt(tablet_share(t, &t->fill.strokes, all), 0.98F);
    ck_assert_float_eq(tablet_share(t, &t->fill.worn, all), 0);
}
END_TEST

static const int lone_letters[] = {13, 16, 27}; /* N, E and I. */

START_TEST(a_whole_letter_lost_on_a_scratch_stays_blank)
{
    tablet *t = sound_tablet(_i);
    int letter = lone_letters[_i];
    stele_box lost = stele_box_grow(t->boxes[letter], 4);
    scratch_through(t, letter, 0.2F);
    tablet_harm(t, lost, chip);
    mend(t, STELE_TRACES_JUDGED);
    ck_assert_float_lt(tablet_marks(t, t->boxes[letter]), 0.1F);
    ck_assert_float_lt(tablet_share(t, &t->fill.strokes, lost), 0.1F);
    ck_assert_float_gt(tablet_likeness(t, (stele_box){0, 0, lost.x - 8, t->truth.height}), 0.8F);
}
END_TEST

START_TEST(a_scratch_through_a_vacat_leaves_no_stroke)
{
    tablet *t = sound_tablet(_i);
    stele_box before = t->boxes[27], after = t->boxes[28];
    stele_box vacat = {before.x + before.width + 8, before.y, 0, before.height};
    vacat.width = after.x - 8 - vacat.x;
    tablet_scratch(t, stele_box_x(vacat), stele_box_y(vacat), (float)M_PI_2, HEIGHT / 5.0F);
    mend(t, STELE_TRACES_JUDGED);
    ck_assert_float_lt(tablet_marks(t, vacat), 4); /* Bare grain is 1, and a stroke over 15. */
}
END_TEST

START_TEST(strokes_are_followed_into_a_hole_that_takes_part_of_them)
{
    tablet *t = sound_tablet(_i);
    stele_box hole = around(t, 11, 12);
    hole.y += HEIGHT / 4, hole.height = HEIGHT * 3 / 5;
    tablet_harm(t, hole, (harm){.tone = -0.4F});
    mend(t, STELE_TRACES_JUDGED);
    ck_assert_float_gt(tablet_likeness(t, hole), 0.6F);
    ck_assert_float_lt(tablet_share(t, &t->fill.strokes, hole), 0.9F);
}
END_TEST

START_TEST(wear_and_a_chip_are_told_apart)
{
    tablet *t = sound_tablet(_i);
    stele_box worn = around(t, 12, 14), chipped = around(t, 34, 36);
    tablet_harm(t, worn, wear);
    tablet_harm(t, chipped, chip);
    mend(t, STELE_TRACES_JUDGED);
    ck_assert_float_gt(tablet_share(t, &t->fill.worn, worn), 0.95F);
    ck_assert_float_gt(tablet_likeness(t, worn), 0.85F);
    ck_assert_float_eq_tol(tablet_marks(t, worn), 1, 0.35F);
    ck_assert_float_eq(tablet_share(t, &t->fill.worn, chipped), 0);
    ck_assert_float_lt(tablet_marks(t, chipped), 0.2F);
}
END_TEST

START_TEST(wear_vouches_for_letters_in_its_grain_but_not_for_a_blank)
{
    tablet *t = sound_tablet(_i);
    stele_box faint = stele_box_grow(around(t, 11, 13), 2), blank = around(t, 29, 31);
    tablet_harm(t, around(t, 33, 39), wear);
    tablet_harm(t, faint, (harm){.kept = 0.25F, .grain = wear.grain});
    tablet_harm(t, blank, (harm){.grain = wear.grain});
    mend(t, STELE_TRACES_JUDGED);
    ck_assert_float_gt(tablet_share(t, &t->fill.worn, faint), 0.95F);
    ck_assert_float_lt(tablet_share(t, &t->fill.worn, blank), 0.01F);
}
END_TEST

static const struct {
    harm how;
    int margin; /* Of sound surface, under the mask. */
} losses[] = {
    {{.grain = 0.05F}, 0},                                  /* Worn to nothing. */
    {{.grain = 0.015F, .blots = 0.02F, .tone = -0.12F}, 5}, /* A chip, generously masked. */
    {{.grain = 0.04F, .blots = 0.2F}, 3},                   /* Rubble. */
    {{.tone = 0.4F}, 4},                                    /* A hole. */
    {{.tone = 0}, 0},                                       /* Painted out. */
};

START_TEST(damage_without_letters_holds_no_traces)
{
    tablet *t = sound_tablet(_i);
    stele_box box = around(t, 12, 14);
    box.x += 8, box.width -= 16; /* So that strokes run into it. */
    tablet_harm(t, box, losses[_i / FINISHES].how);
    tablet_mask(t, stele_box_grow(box, losses[_i / FINISHES].margin));
    mend(t, STELE_TRACES_JUDGED);
    ck_assert_float_eq(tablet_share(t, &t->fill.worn, box), 0);
    ck_assert_float_lt(tablet_marks(t, t->boxes[13]), 0.1F);
}
END_TEST

START_TEST(the_user_may_say_what_survives)
{
    tablet *lost = sound_tablet(0), *worn = sound_tablet(0);
    stele_box box = around(lost, 12, 14);
    tablet_harm(lost, box, wear);
    mend(lost, STELE_TRACES_NOWHERE);
    ck_assert_float_eq(tablet_share(lost, &lost->fill.worn, box), 0);
    ck_assert_float_lt(tablet_marks(lost, box), 0.2F);

    tablet_harm(worn, box, (harm){.kept = 0.5F, .grain = 0.05F, .tone = 0.4F});
    mend(worn, STELE_TRACES_EVERYWHERE);
    ck_assert_float_eq(tablet_share(worn, &worn->fill.worn, box), 1);
    ck_assert_float_gt(tablet_likeness(worn, box), 0.85F);
}
END_TEST

START_TEST(lost_pixels_have_no_say)
{
    tablet *t[2];
    for (int i = 0; i < 2; i++) {
        t[i] = sound_tablet(2);
        stele_box band = around(t[i], 11, 21);
        band.y += HEIGHT / 2, band.height = HEIGHT / 5;
        tablet_harm(t[i], band, i ? chip : wear);
        omp_set_num_threads(1 + 2 * i); /* Nor has the number of threads. */
        mend(t[i], STELE_TRACES_NOWHERE);
    }
    ck_assert_mem_eq(t[0]->fill.detail[0].values, t[1]->fill.detail[0].values,
                     stele_plane_area(&t[0]->truth) * sizeof(float));
}
END_TEST

START_TEST(a_fainter_exemplar_supplies_the_letters)
{
    float likeness[2];
    for (int with = 0; with < 2; with++) {
        tablet *t = tablet_write((lettering){HEIGHT, 1, 6, .finish = CARVED}, "I RES I");
        if (with) {
            stele_field *exemplar = &t->fields[t->field_count++];
            *exemplar = sound_tablet(CARVED)->fields[0];
            for (size_t i = 0; i < stele_plane_area(&exemplar->grey); i++)
                exemplar->grey.values[i] *= 0.3F;
        }
        stele_box band = around(t, 1, 3);
        band.y += HEIGHT * 2 / 5, band.height = HEIGHT / 3;
        tablet_harm(t, band, chip);
        mend(t, STELE_TRACES_NOWHERE);
        likeness[with] = tablet_likeness(t, band);
    }
    ck_assert_float_gt(likeness[1], 0.8F);
    ck_assert_float_gt(likeness[1], likeness[0] + 0.2F);
}
END_TEST

static const struct {
    float height, claimed;
    const char *text;
    float masked; /* The share of its width. */
} oddities[] = {
    {20, 20, "DEO", 1}, {20, 20, "", 0.5F},   {20, 20, "DEO", 0},
    {1, 1, "", 0.5F},   {20, 3, "DEO", 0.5F}, {20, 900, "DEO", 0.5F},
};

START_TEST(odd_pictures_give_sane_results)
{
    int row = _i % COUNT(oddities);
    tablet *t =
        tablet_write((lettering){oddities[row].height, 1, 3, .seed = _i}, oddities[row].text);
    t->fields[0].letter_height = oddities[row].claimed;
    tablet_mask(t,
                (stele_box){0, 0, (int)(oddities[row].masked * t->truth.width), t->truth.height});
    mend(t, (stele_traces)(_i / COUNT(oddities)));
}
END_TEST

static bool count_down(void *left, const stele_progress *)
{
    return (*(int *)left)-- > 0;
}

START_TEST(it_stops_when_cancelled)
{
    tablet *t = sound_tablet(0);
    tablet_harm(t, around(t, 12, 14), wear);
    int left = 7 * _i;
    stele_watch watch = {count_down, &left};
    ck_assert_int_eq(tablet_mend(t, STELE_TRACES_JUDGED, &watch), STELE_ERR_CANCELLED);
    ck_assert_int_eq(left, -1);
}
END_TEST

TESTS(strokes)
{
    tcase_add_loop_test(tests, crossing_scratches_are_mended, 0, SLOW(FINISHES));
    tcase_add_loop_test(tests, a_whole_letter_lost_on_a_scratch_stays_blank, 0,
                        SLOW(COUNT(lone_letters)));
    tcase_add_loop_test(tests, a_scratch_through_a_vacat_leaves_no_stroke, 0, SLOW(FINISHES));
    tcase_add_loop_test(tests, strokes_are_followed_into_a_hole_that_takes_part_of_them, 0,
                        SLOW(FINISHES));
    tcase_add_loop_test(tests, wear_and_a_chip_are_told_apart, 0, SLOW(FINISHES));
    tcase_add_loop_test(tests, wear_vouches_for_letters_in_its_grain_but_not_for_a_blank, 0,
                        SLOW(FINISHES));
    tcase_add_loop_test(tests, damage_without_letters_holds_no_traces, 0,
                        SLOW(FINISHES * COUNT(losses)));
    tcase_add_test(tests, the_user_may_say_what_survives);
    tcase_add_test(tests, lost_pixels_have_no_say);
    tcase_add_test(tests, a_fainter_exemplar_supplies_the_letters);
    tcase_add_loop_test(tests, odd_pictures_give_sane_results, 0, SLOW(3) * COUNT(oddities));
    tcase_add_loop_test(tests, it_stops_when_cancelled, 0, SLOW(5));
}
