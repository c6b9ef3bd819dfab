/* What becomes of each letter of a reading, and where it goes. */
#include <glib.h>
#include <math.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/random.h"
#include "tests/support/panel.h"
#include "tests/support/tests.h"

static const struct {
    const char *object, *reading, *want;
} cases[] = {
    {"SENatoRES", "sen[ato]res", "...+++..."},
    {"SENatoRES", "senatores", "...+++..."},
    {"SENatoRES", "sen[ato?]res", "...???..."},
    {"senATORES", "[sen]atores", "+++......"},
    {"SENATOres", "senato[res]", "......+++"},
    {"SENATOres", "senato[res et]", "......+++MM"},
    {"senATORES", "[dom sen]atores", "FFF+++......"},
    {"senATORES", "[de --- dom sen]atores", "FFFFF+++......"},
    {"SENATOres", "senato[r---s]", "......+X"},
    {"SENatoreS ET", "sen[a---e]s et", "...++..."},
    {"SENatoRES", "sen[a.o]res", "...++..."},
    {"SENATiORES", "senat[orum]ores", ".....RRRR...."},
    {"SENatorvm dOMVS", "sen[i]omus", "...X...."},
    {"SENAtORES", "sena[f]ores", "....G...."},
    {"SENatoRES", "sen〚ato〛res", "...EEE..."},
    {"SENatoRES", "hon[est]ati", "XXXXXXXXX"},
    /* A box beside the gap has a letter that the reading lacks. */
    {"SENATOreS", "senato[re]m", "......XXM"},
    {"SENATorES", "senat[o]", ".....X"},
    /* The editor saw a letter that is not there. */
    {"SENATOre", "senato[re]s", "......??M"},
    /* The editor saw a letter beside the brackets, which only fits under the damage. */
    {"SENatoRES", "sen[at]ores", "...???..."},
    {"SENatoRES", "sen[at]fres", "...??G..."},
    /* Two too many must not slide onto the letters that survive. */
    {"SENatRER", "sen[atre]rer", "...RRRR..."},
    {"SENATorES", "senat[o]es", ".....?.."},
};

START_TEST(every_letter_is_accounted_for)
{
    panel *s = panel_cut(cases[_i].object, cases[_i].reading, (lettering){.finish = CARVED});
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), cases[_i].want);
    bool drawn = stele_plane_mean_in(&s->fill.letters, stele_plane_box(&s->truth)) > 0;
    ck_assert(drawn == (strpbrk(cases[_i].want, "+?") != NULL));
    panel_release(s);
}
END_TEST

START_TEST(lost_letters_return_to_their_places)
{
    stele_random random = {_i};
    char object[] = "SENATORES DOMVS";
    int first = 1 + stele_random_below(&random, 5);
    for (int i = first; i < first + 2 + _i % 2; i++)
        object[i] = g_ascii_tolower(object[i]);
    float angle = 0.12F * stele_random_uniform(&random) - 0.06F;
    panel *s = panel_cut(object, "senatores domus",
                         (lettering){.finish = _i % FINISHES, .angle = angle, .seed = _i});
    panel_supply(s);
    for (int i = s->first + first; i < s->first + first + 2; i++) {
        const stele_outcome *o = &s->outcomes[i];
        ck_assert_int_eq(o->status, STELE_LETTER_SUPPLIED);
        ck_assert_float_eq_tol(stele_box_x(o->box), stele_box_x(s->boxes[i]), 0.1F * PANEL_HEIGHT);
        ck_assert_float_eq_tol(stele_box_y(o->box), stele_box_y(s->boxes[i]), 0.05F * PANEL_HEIGHT);
        int source = 0;
        while (source < PANEL_MOST - 1 && !stele_box_equal(s->boxes[source], o->source_box))
            source++;
        ck_assert_uint_eq(s->reading.signs[source].letter, s->reading.signs[i].letter);
    }
    ck_assert_double_gt(panel_likeness(s), 0.5);
    panel_release(s);
}
END_TEST

static void wear(panel *s)
{
    stele_random random = {1};
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++) {
        if (s->fields[0].damage.values[i] == 0) continue;
        s->fill.worn.values[i] = 1;
        s->fields[0].grey.values[i] = s->truth.values[i] / 2 + 0.08F * stele_random_normal(&random);
    }
}

START_TEST(traces_outweigh_equal_spacing)
{
    panel *s = panel_cut("SENa toRES", "senatores", (lettering){.finish = CARVED});
    wear(s);
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), "...~~~...");
    ck_assert_double_gt(panel_likeness(s), 0.85);
    panel_release(s);
}
END_TEST

START_TEST(traces_of_another_letter_refuse_the_reading)
{
    panel *s = panel_cut("SENAToRES", "senatares", (lettering){.finish = CARVED});
    wear(s);
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), ".....X...");
    panel_release(s);
}
END_TEST

/* The lower 45% of the letter survives: it is an O. */
START_TEST(what_survives_of_a_letter_confirms_or_refuses_it)
{
    panel *s =
        panel_cut("SENAToRES", _i ? "senatores" : "senat[n]res", (lettering){.finish = CARVED});
    stele_box foot = stele_box_grow(s->boxes[s->first + 5], 3);
    foot.y += foot.height * 55 / 100;
    stele_plane_set_in(&s->fields[0].damage, foot, 0);
    stele_plane_set_in(&s->fields[0].intact, foot, 1);
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++)
        s->fields[0].grey.values[i] = s->fill.detail[1].values[i] =
            s->truth.values[i] * s->fields[0].intact.values[i];
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), _i ? ".....~..." : ".....X...");
    if (_i)
        ck_assert_double_gt(panel_likeness(s), 0.85);
    else
        ck_assert_double_eq(panel_likeness(s), 0);
    panel_release(s);
}
END_TEST

START_TEST(writing_after_the_damage_refuses_a_reading_that_ends_in_it)
{
    panel *s = panel_cut(_i ? "SENATorE" : "SENATor", "senat[e]", (lettering){.finish = CARVED});
    s->labels.count -= _i;
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), _i ? ".....X" : ".....+");
    panel_release(s);
}
END_TEST

/* As if a search had found the last line's letters. */
static void supply_after_search(panel *s, float quality)
{
    panel_supply(s);
    s->labels.count = 0;
    for (int i = s->first; i < s->reading.sign_count; i++)
        if (s->alignment.places[i].sight)
            s->alignment.places[i] = (stele_place){STELE_SIGHT_SEEN, s->boxes[i], quality, false};
    ck_assert(!stele_glyphs_place(s->outcomes, &s->task, NULL, &(stele_error){0}));
}

START_TEST(a_doubtful_place_needs_firm_neighbours)
{
    panel *s = panel_cut("SENATOre", "senato[re]s", (lettering){.finish = CARVED});
    supply_after_search(s, _i ? 0.9F : 0.4F);
    ck_assert_str_eq(panel_describe(s), _i ? "......??M" : "......XXM");
    panel_release(s);
}
END_TEST

/* The object has an R after the gap. */
static const struct {
    const char *reading;
    bool disputed;
    const char *want;
} neighbours[] = {
    {"sen[ato]res", false, "...+++..."},
    {"sen[ato]res", true, "...???..."},
    {"sen[ato]ves", false, "...???..."},
};

START_TEST(a_neighbour_that_looks_like_another_letter_casts_doubt)
{
    panel *s = panel_cut("SENatoRES", neighbours[_i].reading, (lettering){.finish = CARVED});
    supply_after_search(s, 0.9F);
    int sign = s->first + 6;
    s->alignment.places[sign] =
        (stele_place){STELE_SIGHT_SEEN, s->boxes[sign], 0.5F, neighbours[_i].disputed};
    ck_assert(!stele_glyphs_place(s->outcomes, &s->task, NULL, &(stele_error){0}));
    ck_assert_str_eq(panel_describe(s), neighbours[_i].want);
    panel_release(s);
}
END_TEST

START_TEST(a_faint_letter_on_its_neighbours_strokes_is_not_found)
{
    panel *s = panel_cut("SENATORES", "senatores", (lettering){.finish = CARVED});
    supply_after_search(s, 0.9F);
    stele_place *place = &s->alignment.places[s->first + 4];
    place->quality = 0.5F;
    place->box.x += _i * place->box.width * 3 / 4;
    ck_assert(!stele_glyphs_place(s->outcomes, &s->task, NULL, &(stele_error){0}));
    ck_assert_str_eq(panel_describe(s), _i ? "....M...." : ".........");
    panel_release(s);
}
END_TEST

START_TEST(an_unconfirmed_letter_with_mended_strokes_is_doubtful)
{
    panel *s = panel_cut("SENATORE", "senatores", (lettering){.finish = CARVED});
    stele_box half = s->boxes[s->first + 7];
    half.x += half.width + PANEL_HEIGHT / 8, half.height /= 3;
    stele_plane_set_in(&s->fields[0].damage, half, 1);
    stele_plane_set_in(&s->fill.strokes, half, (float)_i);
    panel_supply(s);
    const stele_outcome *o = &s->outcomes[s->first + 8];
    ck_assert_int_eq(o->status, _i ? STELE_LETTER_MENDED : STELE_LETTER_MISSING);
    ck_assert_int_eq(o->doubtful, _i);
    panel_release(s);
}
END_TEST

/* There is no other F. */
START_TEST(a_letter_that_may_lack_a_stroke_is_doubtful)
{
    panel *s = panel_cut("SENAFORES", "senafores", (lettering){.finish = CARVED});
    stele_box top = s->boxes[s->first + 4];
    top.height /= _i ? 3 : 8;
    stele_plane_set_in(&s->fields[0].damage, top, 1);
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), "....~....");
    ck_assert_int_eq(s->outcomes[s->first + 4].doubtful, _i);
    ck_assert_int_eq(s->outcomes[s->first + 4].lacks_glyph, _i);
    panel_release(s);
}
END_TEST

/* The edition spells out an ending that the object leaves off, and the R has no box. */
START_TEST(a_letter_that_shows_is_kept_where_the_rest_have_no_room)
{
    panel *s = panel_cut("SENAT ROMANI", "senatibus romani", (lettering){.finish = CARVED});
    s->items[s->first + 5].letter = 0;
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), ".....RRRR......");
    panel_release(s);
}
END_TEST

/* The two letters before the edge are rubbed away, outside the mask. */
START_TEST(a_line_goes_on_past_a_frayed_edge_but_in_doubt)
{
    panel *s = panel_cut("SENATORes", "senatores", (lettering){.finish = INKED});
    s->labels.count -= 2;
    for (int i = s->first + 5; i < s->first + 7; i++)
        stele_plane_set_in(&s->fields[0].grey, stele_box_grow(s->boxes[i], 2), 0);
    supply_after_search(s, 0.9F);
    ck_assert_str_eq(panel_describe(s), ".....MM??");
    panel_release(s);
}
END_TEST

START_TEST(erasures_are_restored_on_request)
{
    panel *s = panel_cut("SENatoRES", "sen〚ato〛res", (lettering){0});
    s->task.restore_erasures = true;
    panel_supply(s);
    ck_assert_str_eq(panel_describe(s), "...+++...");
    panel_release(s);
}
END_TEST

START_TEST(any_boxes_are_survived)
{
    stele_random random = {_i};
    panel *s = panel_cut("SENatoRES", "sen[ato]res", (lettering){0});
    for (int i = 0; i < s->labels.count; i += 1 + _i % 3) {
        stele_box *box = &s->items[i].box;
        box->width = 1 + stele_random_below(&random, _i % 2 ? 600 : 12);
        box->height = 1 + stele_random_below(&random, _i % 2 ? 200 : 12);
        s->items[i].sign = i < s->first ? &s->reading.signs[i] : NULL;
    }
    panel_supply(s);
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++)
        if (!isfinite(s->fill.detail[0].values[i])) ck_abort_msg("a pixel is not a number");
    panel_release(s);
}
END_TEST

TESTS(glyphs)
{
    tcase_add_loop_test(tests, every_letter_is_accounted_for, 0, COUNT(cases));
    tcase_add_loop_test(tests, lost_letters_return_to_their_places, 0, SLOW(12));
    tcase_add_test(tests, traces_outweigh_equal_spacing);
    tcase_add_test(tests, traces_of_another_letter_refuse_the_reading);
    tcase_add_loop_test(tests, what_survives_of_a_letter_confirms_or_refuses_it, 0, 2);
    tcase_add_loop_test(tests, writing_after_the_damage_refuses_a_reading_that_ends_in_it, 0, 2);
    tcase_add_loop_test(tests, a_doubtful_place_needs_firm_neighbours, 0, 2);
    tcase_add_loop_test(tests, a_neighbour_that_looks_like_another_letter_casts_doubt, 0,
                        COUNT(neighbours));
    tcase_add_loop_test(tests, a_faint_letter_on_its_neighbours_strokes_is_not_found, 0, 2);
    tcase_add_loop_test(tests, an_unconfirmed_letter_with_mended_strokes_is_doubtful, 0, 2);
    tcase_add_loop_test(tests, a_letter_that_may_lack_a_stroke_is_doubtful, 0, 2);
    tcase_add_test(tests, a_letter_that_shows_is_kept_where_the_rest_have_no_room);
    tcase_add_test(tests, a_line_goes_on_past_a_frayed_edge_but_in_doubt);
    tcase_add_test(tests, erasures_are_restored_on_request);
    tcase_add_loop_test(tests, any_boxes_are_survived, 0, 12);
}
