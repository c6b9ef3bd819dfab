#include "engine/align/search.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "engine/align/skeletons.h"
#include "engine/image/boxes.h"
#include "engine/random.h"
#include "tests/support/lettering.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/transcriptions.h"

enum { HEIGHT = 30, MOST = 100 };

/* The test lettering shares no drawing with the skeletons. Lower-case letters are masked. */
static const char STONE[] =
    "MARTI DEO SOLEMNI\nHONOR et vALETVDO\nFRATRES MEI DATIS\nAVITAE MATRONAE";
#define FIRST "Marti deo solemni\n"
#define SECOND "honor [et v]aletudo\n"
#define THIRD "fratres mei datis\n"
#define FOURTH "auitae matronae\n"
#define OTHER "tres nummos vendit\nille locum ostendet\n"

typedef struct {
    stele_field field;
    stele_box boxes[MOST];
    stele_reading reading;
    stele_alignment alignment;
} trial;

static void make_planes(stele_field *field, stele_plane grey)
{
    *field = (stele_field){.letter_height = HEIGHT,
                           .grey = grey,
                           .damage = stele_plane_new(grey.width, grey.height),
                           .intact = stele_plane_new(grey.width, grey.height)};
    for (size_t i = 0; i < stele_plane_area(&grey); i++)
        field->intact.values[i] = 1;
}

static void chip(stele_field *field, stele_box box)
{
    stele_plane_set_in(&field->damage, box, 1);
    stele_plane_set_in(&field->intact, box, 0);
    stele_plane_set_in(&field->grey, box, 0);
}

static void carve(trial *t, const char *text, lettering design)
{
    design.height = HEIGHT, design.lines = 4, design.letters = 18;
    stele_plane grey = lettering_write(design, keep(g_ascii_strup(text, -1)), t->boxes);
    stele_plane light = stele_plane_blur(&grey, HEIGHT / 2.0F);
    for (size_t i = 0; i < stele_plane_area(&grey); i++)
        grey.values[i] -= light.values[i];
    stele_plane_release(&light);
    make_planes(&t->field, grey);
    for (const stele_box *box = t->boxes; *text; box += g_ascii_isalpha(*text++))
        if (g_ascii_islower(*text)) chip(&t->field, stele_box_grow(*box, 2));
}

static void read_text(trial *t, const char *text)
{
    stele_error err = {0};
    ck_assert_msg(!transcription_load(&t->reading, text, &err), "%s", err.detail);
    t->alignment = (stele_alignment){keep(g_new0(stele_place, t->reading.sign_count)),
                                     keep(g_new0(stele_line_fit, t->reading.line_count))};
}

/* A character for each line: good, poor or absent. */
static const char *search_lines(trial *t, stele_line_range lines)
{
    stele_error err = {0};
    ck_assert(!stele_alignment_search(&t->alignment, &t->field, &t->reading, lines, NULL, &err));
    char *fits = keep(g_malloc0(t->reading.line_count + 1));
    for (int i = 0; i < t->reading.line_count; i++)
        fits[i] = "-PG"[t->alignment.fits[i]];
    return fits;
}

static const char *search(trial *t, const char *text)
{
    read_text(t, text);
    return search_lines(t, (stele_line_range){0, t->reading.line_count});
}

static void finish(trial *t)
{
    stele_reading_release(&t->reading);
    stele_field_release(&t->field);
}

static void assert_seen_at(const stele_place *place, stele_box box)
{
    ck_assert_int_eq(place->sight, STELE_SIGHT_SEEN);
    ck_assert_float_eq_tol(stele_box_x(place->box), stele_box_x(box), 0.15F * HEIGHT);
    ck_assert_float_eq_tol(stele_box_y(place->box), stele_box_y(box), 0.15F * HEIGHT);
    ck_assert_float_eq_tol(place->box.width, box.width, 0.3F * HEIGHT);
    ck_assert_float_eq_tol(place->box.height, box.height, 0.25F * HEIGHT);
}

START_TEST(letters_are_found_in_any_finish_slope_and_guess_of_height)
{
    stele_random random = {_i};
    trial t;
    carve(&t, STONE,
          (lettering){.finish = _i % FINISHES,
                      .angle = 0.3F * (stele_random_uniform(&random) - 0.5F),
                      .seed = _i});
    t.field.letter_height *= _i == 0   ? 0.3F
                             : _i == 1 ? 2.4F
                                       : 0.75F + 0.5F * stele_random_uniform(&random);
    ck_assert_str_eq(search(&t, FIRST SECOND THIRD FOURTH), "GGGG");
    int copyable = 0;
    for (int i = 0; i < t.reading.sign_count; i++) {
        const stele_place *place = &t.alignment.places[i];
        if (t.reading.signs[i].lost)
            ck_assert_float_lt(place->quality, 0.3F);
        else
            assert_seen_at(place, t.boxes[i]);
        copyable += place->quality > 0.6F;
    }
    ck_assert_int_gt(copyable, t.reading.sign_count * 3 / 4);
    finish(&t);
}
END_TEST

static const struct {
    const char *reading, *fits;
} verdicts[] = {
    {FIRST "honor et valetudo\n" THIRD FOURTH, "GGGG"},
    {SECOND THIRD, "GG"},
    {SECOND, "G"},
    {OTHER FIRST SECOND THIRD FOURTH OTHER, "--GGGG--"},
    {FIRST SECOND FOURTH, "GGG"},
    {"[dis] et " FIRST "honor [---]aletudo sit [omnibus]\n" THIRD FOURTH, "GGGG"},
    {OTHER "dis manibus sacrum\nvixit annis triginta\n", "PPPP"},
    {FIRST "sede[m fe]cit vivus\n" THIRD FOURTH, "GPGG"},
    {FIRST "honae [et v]ometudo\n" THIRD FOURTH, "GPGG"},
    /* A formula that two stones share. */
    {FIRST OTHER "dis manibus sacrum\n", "PPPP"},
    {"μῆνιν ἄειδε θεὰ Πηληϊάδεω\nοὐλομένην ἣ μυρί Ἀχαιοῖς\n", "PP"},
    {"שלום\n", "P"},
};

START_TEST(only_what_the_object_says_is_trusted)
{
    trial t;
    carve(&t, STONE, (lettering){.finish = CARVED, .seed = _i});
    ck_assert_str_eq(search(&t, verdicts[_i].reading), verdicts[_i].fits);
    for (int l = 0; l < t.reading.line_count; l++)
        for (int i = 0; t.alignment.fits[l] != STELE_FIT_GOOD && i < t.reading.lines[l].count; i++)
            ck_assert_int_eq(t.alignment.places[t.reading.lines[l].first + i].sight,
                             STELE_SIGHT_NONE);
    finish(&t);
}
END_TEST

START_TEST(an_edition_may_add_or_drop_a_letter)
{
    trial t;
    carve(&t, STONE, (lettering){.finish = CARVED});
    ck_assert_str_eq(search(&t, "Marti deo solemhni\n" SECOND "fatres mei datis\n" FOURTH), "GGGG");
    const stele_place *places = t.alignment.places;
    assert_seen_at(&places[12], t.boxes[12]);
    ck_assert_int_eq(places[13].sight, STELE_SIGHT_NONE);
    assert_seen_at(&places[14], t.boxes[13]);
    int third = t.reading.lines[2].first;
    assert_seen_at(&places[third + 1], t.boxes[third + 1]);
    finish(&t);
}
END_TEST

START_TEST(a_letter_that_is_only_part_of_what_stands_there_is_disputed)
{
    trial t;
    carve(&t, STONE, (lettering){.finish = CARVED});
    ck_assert_str_eq(search(&t, "Mapti deo solemni\n" SECOND THIRD FOURTH), "GGGG");
    for (int i = 0; i < t.reading.lines[0].count; i++)
        ck_assert_int_eq(t.alignment.places[i].disputed, i == 2);
    finish(&t);
}
END_TEST

START_TEST(a_few_lines_are_found_in_a_long_reading)
{
    enum { LINES = 600, AT = 431 };
    static const char letters[] = "aaeeiiosstrnmuldcp";
    stele_random random = {7};
    GString *text = g_string_new(NULL);
    for (int line = 0; line < LINES; line++) {
        if (line == AT) g_string_append(text, FIRST SECOND THIRD FOURTH);
        for (int i = 0; i < 16; i++)
            g_string_append_c(text, letters[stele_random_below(&random, sizeof letters - 1)]);
        g_string_append_c(text, '\n');
    }
    trial t;
    carve(&t, STONE, (lettering){.finish = INKED});
    const char *fits = search(&t, keep(g_string_free(text, false)));
    ck_assert_int_eq(strspn(fits, "-"), AT);
    ck_assert_int_eq(strspn(fits + AT, "G"), 4);
    ck_assert_int_eq(strspn(fits + AT + 4, "-"), LINES - AT);
    finish(&t);
}
END_TEST

START_TEST(too_long_a_reading_is_refused_unless_lines_are_named)
{
    GString *text = g_string_new(FIRST SECOND);
    for (int i = 0; i < 4000; i++)
        g_string_append(text, OTHER);
    trial t;
    carve(&t, STONE, (lettering){.finish = INKED});
    read_text(&t, keep(g_string_free(text, false)));
    stele_error err = {0};
    stele_line_range all = {0, t.reading.line_count};
    ck_assert_int_eq(stele_alignment_search(&t.alignment, &t.field, &t.reading, all, NULL, &err),
                     STELE_ERR_LIMIT);
    ck_assert_int_eq(strspn(search_lines(&t, (stele_line_range){0, 2}), "G"), 2);
    finish(&t);
}
END_TEST

START_TEST(only_the_given_lines_are_looked_for_and_pins_stay)
{
    trial t;
    carve(&t, STONE, (lettering){.finish = INKED});
    read_text(&t, FIRST SECOND THIRD FOURTH);
    int pinned = t.reading.lines[1].first + 2;
    stele_place pin = {STELE_SIGHT_PINNED, stele_box_grow(t.boxes[pinned], 3), 0.25F, false};
    t.alignment.places[pinned] = pin;
    ck_assert_str_eq(search_lines(&t, (stele_line_range){1, 2}), "-GG-");
    ck_assert_int_eq(t.alignment.places[pinned].sight, STELE_SIGHT_PINNED);
    ck_assert(stele_box_equal(t.alignment.places[pinned].box, pin.box));
    assert_seen_at(&t.alignment.places[pinned + 1], t.boxes[pinned + 1]);
    finish(&t);
}
END_TEST

static const struct {
    int width, height;
    float grain;
    bool masked;
} barren[] = {{1, 1, 0, false},     {300, 3, 1, false},   {4, 300, 1, false},
              {200, 150, 0, false}, {200, 150, 1, false}, {200, 150, 1, true}};

START_TEST(nothing_fits_where_nothing_is_written)
{
    trial t;
    stele_random random = {_i};
    make_planes(&t.field, stele_plane_new(barren[_i].width, barren[_i].height));
    for (size_t i = 0; i < stele_plane_area(&t.field.grey); i++)
        t.field.grey.values[i] = barren[_i].grain * stele_random_normal(&random);
    if (barren[_i].masked) chip(&t.field, stele_plane_box(&t.field.grey));
    ck_assert_str_eq(search(&t, FIRST SECOND), "PP");
    finish(&t);
}
END_TEST

static bool refuse(void *context, const stele_progress *)
{
    return --*(int *)context > 0;
}

START_TEST(a_search_can_be_cancelled_at_any_stage)
{
    trial t;
    carve(&t, STONE, (lettering){.finish = INKED});
    read_text(&t, FIRST SECOND);
    int calls = 1 + 7 * _i;
    stele_error err = {0};
    ck_assert_int_eq(stele_alignment_search(&t.alignment, &t.field, &t.reading,
                                            (stele_line_range){0, 2},
                                            &(stele_watch){refuse, &calls}, &err),
                     STELE_ERR_CANCELLED);
    finish(&t);
}
END_TEST

START_TEST(both_alphabets_have_skeletons)
{
    for (const char32_t *c = U"ABCDEFGHIKLMNOPQRSTVWXYZΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"; *c; c++)
        ck_assert_int_lt(stele_skeleton_find(*c, 0), STELE_SKELETONS);
    for (int i = 0; i < STELE_SKELETONS; i++)
        ck_assert_int_ge(stele_skeletons[i].strokes[0].count, 2);
}
END_TEST

TESTS(search)
{
    tcase_add_loop_test(tests, letters_are_found_in_any_finish_slope_and_guess_of_height, 0,
                        SLOW(6));
    tcase_add_loop_test(tests, only_what_the_object_says_is_trusted, 0, SLOW(COUNT(verdicts)));
    tcase_add_test(tests, an_edition_may_add_or_drop_a_letter);
    tcase_add_test(tests, a_letter_that_is_only_part_of_what_stands_there_is_disputed);
    tcase_add_test(tests, a_few_lines_are_found_in_a_long_reading);
    tcase_add_test(tests, too_long_a_reading_is_refused_unless_lines_are_named);
    tcase_add_test(tests, only_the_given_lines_are_looked_for_and_pins_stay);
    tcase_add_loop_test(tests, nothing_fits_where_nothing_is_written, 0, COUNT(barren));
    tcase_add_loop_test(tests, a_search_can_be_cancelled_at_any_stage, 0, SLOW(3));
    tcase_add_test(tests, both_alphabets_have_skeletons);
}
