#include "engine/align/labels.h"

#include <glib.h>
#include <math.h>

#include "engine/image/boxes.h"
#include "engine/random.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/transcriptions.h"

enum { PITCH = 40, HEIGHT = 50, LEADING = 70, MOST = 400 };

typedef struct {
    stele_reading reading;
    stele_alignment alignment;
    stele_label items[MOST];
    stele_labels labels;
} trial;

/* A box for each capital, on a grid. A dot is a letter that nobody boxed. */
static void label_grid(trial *t, const char *object)
{
    t->labels = (stele_labels){t->items, 0};
    for (int column = 0, row = 0; *object; object = g_utf8_next_char(object), column++) {
        if (*object == '\n')
            column = -1, row++;
        else if (*object != '.')
            t->items[t->labels.count++] =
                (stele_label){.letter = g_utf8_get_char(object),
                              .box = {column * PITCH, row * LEADING, PITCH - 4, HEIGHT},
                              .quality = 1};
    }
}

static void read_text(trial *t, const char *text)
{
    stele_error err = {0};
    ck_assert_msg(!transcription_load(&t->reading, text, &err), "%s", err.detail);
    t->alignment = (stele_alignment){keep(g_new0(stele_place, t->reading.sign_count)),
                                     keep(g_new0(stele_line_fit, t->reading.line_count))};
}

static void align(trial *t)
{
    stele_error err = {0};
    ck_assert(!stele_labels_align(&t->alignment, &t->reading, &t->labels, NULL, &err));
}

/* For each line: a mark if it is absent or poor, else each sign's column on the grid, in base 36.
 */
static const char *describe(const trial *t)
{
    GString *text = g_string_new("");
    for (int l = 0; l < t->reading.line_count; l++) {
        const stele_reading_line *line = &t->reading.lines[l];
        stele_line_fit fit = t->alignment.fits[l];
        if (l > 0) g_string_append_c(text, '|');
        if (fit != STELE_FIT_GOOD) g_string_append(text, fit == STELE_FIT_POOR ? "poor" : "absent");
        for (int i = 0; fit == STELE_FIT_GOOD && i < line->count; i++) {
            const stele_place *place = &t->alignment.places[line->first + i];
            static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyz";
            g_string_append_c(text, place->sight ? digits[place->box.x / PITCH] : '.');
        }
    }
    return keep(g_string_free(text, false));
}

static const struct {
    const char *object, *reading, *want;
} cases[] = {
    {"DIS..NIBVS\nSACRVM", "Dis [Ma]nibus\nsacrum", "012..56789|012345"},
    /* Room says which of two like letters survives. */
    {"PERMI.SV", "permissu", "01234.67"},
    {"PERMIS.V", "permissu", "012345.7"},
    /* More lines than the object shows, and fewer. */
    {"PATRONO\nALVMNO", "Marco\npatrono\nalumno\nposuit", "absent|0123456|012345|absent"},
    {"ANTISTIO\nPATRONO\nALVMNO\nPOSVIT", "patrono", "0123456"},
    /* The scribe left one letter out, and spelt another his own way. */
    {"ΑΜΦΙΣΤΕΦΕΕΣ\nΕΚΔΟΥΠΗΣΑΝ", "ἀμφιστρεφέες\nἐγδούπησαν", "012345.6789a|0.23456789"},
    {"BACIΛHA", "βασιλῆα", "0123456"},
    /* A short line is known by its place. */
    {"PERMISSV\nO.D\nPOSVIT", "permissu\nord\nposuit", "01234567|0.2|012345"},
    {"PATRONO....ALVMNO\nOPTIMO.....POSVIT", "patrono\noptimo\nalumno\nposuit",
     "0123456|012345|bcdefg|bcdefg"},
    {"PATRONO\nQVINTVS\nPERMISSV", "patrono\nflamen\npermissu", "0123456|poor|01234567"},
    /* Another stone with the same opening. */
    {"IMPCAESARI\nTRAIANOHADRIANO\nPONTIFICIMAXIMO",
     "Imp Caesari\nLucio Septimio Seuero\nPertinaci Aug", "poor|poor|poor"},
    {"", "patrono", "absent"},
};

START_TEST(boxes_find_their_letters)
{
    trial t = {0};
    label_grid(&t, cases[_i].object);
    read_text(&t, cases[_i].reading);
    align(&t);
    ck_assert_str_eq(describe(&t), cases[_i].want);
    stele_reading_release(&t.reading);
}
END_TEST

static char *random_text(stele_random *random, int lines, int letters)
{
    static const char common[] = "AAEEIIIOOVVSSTTRRNNMCLPD";
    char *text = keep(g_strnfill((size_t)lines * (letters + 1), '\n'));
    for (int i = 0; text[i]; i++)
        if (i % (letters + 1) < letters)
            text[i] = common[stele_random_below(random, COUNT(common) - 1)];
    return text;
}

START_TEST(order_slant_and_gaps_do_not_matter)
{
    enum { LINES = 8, LETTERS = 25 };
    stele_random random = {_i};
    trial t = {0};
    const char *text = random_text(&random, LINES, LETTERS);
    label_grid(&t, text);
    read_text(&t, text);
    float slant = 0.24F * stele_random_uniform(&random) - 0.12F;
    stele_box truth[LINES * LETTERS];
    for (int i = 0; i < t.labels.count; i++) {
        t.items[i].box.y += (int)(slant * t.items[i].box.x + 3 * stele_random_normal(&random));
        t.items[i].box.x += (int)(2 * stele_random_normal(&random));
        truth[i] = t.items[i].box;
    }
    for (int i = t.labels.count - 1; i > 0; i--) {
        stele_label *other = &t.items[stele_random_below(&random, i + 1)], swapped = *other;
        *other = t.items[i];
        t.items[i] = swapped;
    }
    t.labels.count = t.labels.count * 3 / 4;
    align(&t);
    int pinned = 0;
    for (int i = 0; i < LINES * LETTERS; i++) {
        if (t.alignment.places[i].sight == STELE_SIGHT_NONE) continue;
        ck_assert(stele_box_equal(t.alignment.places[i].box, truth[i]));
        pinned++;
    }
    ck_assert_int_ge(pinned, t.labels.count - 2);
    stele_reading_release(&t.reading);
}
END_TEST

START_TEST(another_text_never_fits)
{
    stele_random random = {_i};
    trial t = {0};
    label_grid(&t, random_text(&random, 2 + _i % 7, 5 + _i % 20));
    read_text(&t, random_text(&random, 1 + _i % 5 * 20, 4 + _i % 23));
    align(&t);
    for (int i = 0; i < t.reading.line_count; i++)
        ck_assert_int_ne(t.alignment.fits[i], STELE_FIT_GOOD);
    stele_reading_release(&t.reading);
}
END_TEST

START_TEST(a_letter_above_the_line_disturbs_nothing)
{
    trial t = {0};
    label_grid(&t, "PATRONO\nALVMNO");
    t.items[t.labels.count++] =
        (stele_label){.letter = 'V', .box = {130, 45, 24, 30}, .quality = 1};
    read_text(&t, "patrono\nalumno");
    align(&t);
    ck_assert_str_eq(describe(&t), "0123456|012345");
    stele_reading_release(&t.reading);
}
END_TEST

START_TEST(a_box_that_names_its_letter_pins_it_alone)
{
    trial t = {0};
    label_grid(&t, "......S");
    read_text(&t, "permissu");
    align(&t);
    ck_assert_str_eq(describe(&t), "absent");
    t.items[0].sign = &t.reading.signs[5];
    align(&t);
    ck_assert_str_eq(describe(&t), ".....6..");
    stele_reading_release(&t.reading);
}
END_TEST

START_TEST(a_lone_box_pins_what_a_search_found_there)
{
    trial t = {0};
    label_grid(&t, "......S");
    read_text(&t, "permissu");
    for (int i = 0; i < t.reading.sign_count; i++)
        t.alignment.places[i] =
            (stele_place){STELE_SIGHT_SEEN, {i * PITCH - 8, 3, 30, HEIGHT}, 0.5F, false};
    stele_labels_pin(&t.alignment, &t.reading, &t.labels);
    ck_assert_int_eq(t.alignment.places[5].sight, STELE_SIGHT_SEEN);
    ck_assert_int_eq(t.alignment.places[6].sight, STELE_SIGHT_PINNED);
    ck_assert(stele_box_equal(t.alignment.places[6].box, t.items[0].box));
    stele_reading_release(&t.reading);
}
END_TEST

TESTS(labels)
{
    tcase_add_loop_test(tests, boxes_find_their_letters, 0, COUNT(cases));
    tcase_add_loop_test(tests, order_slant_and_gaps_do_not_matter, 0, 20);
    tcase_add_loop_test(tests, another_text_never_fits, 0, 40);
    tcase_add_test(tests, a_letter_above_the_line_disturbs_nothing);
    tcase_add_test(tests, a_box_that_names_its_letter_pins_it_alone);
    tcase_add_test(tests, a_lone_box_pins_what_a_search_found_there);
}
