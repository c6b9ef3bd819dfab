/* Which examples of a letter are copied, and how they are drawn. */
#include <glib.h>
#include <math.h>

#include "engine/align/spotting.h"
#include "engine/image/boxes.h"
#include "tests/support/panel.h"
#include "tests/support/tests.h"

static const struct {
    const char *reading, *want;
    float quality;
} sources[] = {
    {"fides [f]ama", ".....+...", 1},
    {"fides [f]ama", ".....G...", 0.5F},
    {"f\u0323ides [f]ama", ".....G...", 1},
    {"〚f〛ides [f]ama", ".....G...", 1},
};

START_TEST(only_sound_letters_are_copied)
{
    panel *s = panel_cut("FIDES fAMA", sources[_i].reading, (lettering){0});
    s->items[s->first].quality = sources[_i].quality;
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), sources[_i].want);
    panel_release(s);
}
END_TEST

START_TEST(an_exemplar_lends_a_letter)
{
    panel *s = panel_cut("SENAfORES", "sena[f]ores", (lettering){.finish = CARVED});
    panel_add_field(s, "FIDES", (lettering){.finish = CARVED, .seed = 1});
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), "....+....");
    ck_assert_int_eq(s->outcomes[s->first + 4].source_field, 1);
    ck_assert_double_gt(panel_likeness(s), 0.5);
    panel_release(s);
}
END_TEST

/* Even at random, and though the exemplar's only label says that its N is an O. */
START_TEST(a_mislabelled_letter_is_never_copied)
{
    panel *s = panel_cut("SENAToRES", "senat[o]res", (lettering){0});
    panel_add_field(s, "N", (lettering){.seed = 1});
    s->items[s->labels.count - 1].letter = 'O';
    s->task.random_glyphs = true;
    const stele_outcome *o = &s->outcomes[s->first + 5];
    panel_supply(s);
    stele_box first = o->source_box;
    bool varies = false;
    for (s->task.seed = 1; s->task.seed < 12; s->task.seed++) {
        ck_assert(!stele_glyphs_place(s->outcomes, &s->task, NULL, &(stele_error){0}));
        ck_assert_int_eq(o->source_field, 0);
        varies |= !stele_box_equal(o->source_box, first);
    }
    ck_assert(varies);
    panel_release(s);
}
END_TEST

START_TEST(a_pin_fixes_place_and_glyph)
{
    panel *s = panel_cut("SENAToRES", "senat[o]res", (lettering){0});
    int sign = s->first + 5;
    stele_box place = s->boxes[sign], source = s->boxes[7 + _i * 2];
    place.x += 3, place.y -= 2;
    s->items[s->labels.count++] = (stele_label){
        .letter = 'O', .box = place, .sign = &s->reading.signs[sign], .source_box = source};
    panel_supply(s);
    ck_assert_int_eq(s->outcomes[sign].status, STELE_LETTER_SUPPLIED);
    ck_assert(stele_box_equal(s->outcomes[sign].drawn_box, place));
    ck_assert(stele_box_equal(s->outcomes[sign].source_box, source));
    panel_release(s);
}
END_TEST

START_TEST(a_pinned_source_of_another_letter_is_not_drawn)
{
    panel *s = panel_cut("SENAToRES", "senat[o]res", (lettering){0});
    int sign = s->first + 5;
    s->items[s->labels.count++] = (stele_label){.letter = 'O',
                                                .box = s->boxes[sign],
                                                .sign = &s->reading.signs[sign],
                                                .source_box = s->boxes[5]};
    panel_supply(s);
    int source = 0;
    while (source < sign && !stele_box_equal(s->boxes[source], s->outcomes[sign].source_box))
        source++;
    ck_assert_int_lt(source, sign);
    ck_assert_uint_eq(s->reading.signs[source].letter, 'O');
    panel_release(s);
}
END_TEST

START_TEST(ink_only_darkens_and_carving_keeps_its_light)
{
    panel *s = panel_cut("SENatoRES", "sen[ato]res", (lettering){.finish = _i ? CARVED : INKED});
    panel_supply(s);
    float lightest = 0;
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++)
        lightest = fmaxf(lightest, s->fields[0].damage.values[i] * s->fill.detail[0].values[i]);
    if (_i)
        ck_assert_float_gt(lightest, 0.05F);
    else
        ck_assert_float_eq(lightest, 0);
    panel_release(s);
}
END_TEST

START_TEST(an_exemplar_in_another_light_lends_nothing)
{
    panel *s = panel_cut("SENAfORES", "sena[f]ores", (lettering){.finish = CARVED});
    panel_add_field(s, "FIDES", (lettering){.finish = CARVED, .seed = 1});
    stele_plane *grey = &s->fields[1].grey;
    for (size_t i = 0; i < stele_plane_area(grey); i++)
        grey->values[i] = -grey->values[i];
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), "....G....");
    panel_release(s);
}
END_TEST

START_TEST(a_spotted_letter_needs_a_fellow_and_is_doubtful)
{
    panel *s = panel_cut("SENAfORES", "sena[f]ores", (lettering){.finish = CARVED});
    int own = s->labels.count;
    panel_add_field(s, _i ? "FIDES FAMA" : "FIDES", (lettering){.finish = CARVED, .seed = 1});
    for (int i = own; i < s->labels.count; i++)
        s->items[i].spotted = true;
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), _i ? "....?...." : "....G....");
    panel_release(s);
}
END_TEST

START_TEST(what_is_spotted_is_the_letter_that_stands_there)
{
    panel *s = panel_cut("FRATRES", "fratres", (lettering){.finish = _i ? INKED : CARVED});
    stele_labels found = {0};
    ck_assert(!stele_letters_spot(&found, &s->all, 0, STELE_SCRIPT_LATIN, NULL, &(stele_error){0}));
    ck_assert_int_ge(found.count, 8);
    for (const stele_label *l = found.items; l < found.items + found.count; l++) {
        int own = 0;
        while (own < s->labels.count && stele_box_area(stele_box_intersect(s->boxes[own], l->box)) <
                                            0.5F * stele_box_area(l->box))
            own++;
        ck_assert_uint_eq(l->letter, s->items[own].letter);
    }
    g_free(found.items);
    panel_release(s);
}
END_TEST

/* The mended strokes have a bar across the O, which would make it a theta. */
START_TEST(a_glyph_overrules_mended_strokes_that_it_lacks)
{
    panel *s = panel_cut("SENATORES", "senatores", (lettering){.finish = INKED});
    stele_box o = s->boxes[s->first + 5];
    stele_box crack = {o.x - 2, o.y + o.height / 2 - 4, o.width + 4, 8};
    stele_box bar = {o.x + o.width / 3, crack.y + 2, o.width / 3, 4};
    stele_plane_set_in(&s->fields[0].damage, crack, 1);
    stele_plane_set_in(&s->fields[0].intact, crack, 0);
    stele_plane_set_in(&s->fill.strokes, crack, 1);
    for (int c = 0; c < 3; c++)
        stele_plane_set_in(&s->fill.detail[c], bar, -0.3F);
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), ".....~...");
    ck_assert_float_gt(stele_plane_mean_in(&s->fill.detail[1], bar), -0.06F);
    panel_release(s);
}
END_TEST

TESTS(glyph_sources)
{
    tcase_add_loop_test(tests, only_sound_letters_are_copied, 0, COUNT(sources));
    tcase_add_test(tests, an_exemplar_lends_a_letter);
    tcase_add_test(tests, a_mislabelled_letter_is_never_copied);
    tcase_add_loop_test(tests, a_pin_fixes_place_and_glyph, 0, 2);
    tcase_add_test(tests, a_pinned_source_of_another_letter_is_not_drawn);
    tcase_add_loop_test(tests, ink_only_darkens_and_carving_keeps_its_light, 0, 2);
    tcase_add_test(tests, an_exemplar_in_another_light_lends_nothing);
    tcase_add_loop_test(tests, a_spotted_letter_needs_a_fellow_and_is_doubtful, 0, 2);
    tcase_add_loop_test(tests, what_is_spotted_is_the_letter_that_stands_there, 0, SLOW(2));
    tcase_add_test(tests, a_glyph_overrules_mended_strokes_that_it_lacks);
}
