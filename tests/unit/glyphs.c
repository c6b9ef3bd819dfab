#include "engine/glyphs/glyphs.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/random.h"
#include "tests/support/lettering.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { HEIGHT = 40, MOST = 100 };

/* Two sound lines, which have every letter but F, go above each test's own. */
static const char SOUND[] = "MARTI DEO SOLEMNI\nHONOR ET VALETVDIS\n";

typedef struct {
    stele_field fields[2];
    stele_fields all;
    stele_plane truth;
    stele_box boxes[MOST];
    int first; /* The first letter, and sign, of the test's own line. */
    stele_label items[2 * MOST];
    stele_labels labels;
    stele_reading reading;
    stele_alignment alignment;
    stele_fill fill;
    stele_glyph_task task;
    stele_outcome outcomes[MOST];
} slab;

static void paint(stele_plane *plane, stele_box box, float value)
{
    box = stele_box_intersect(box, stele_plane_box(plane));
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            stele_plane_row(plane, y)[x] = value;
}

/* Lower-case letters are masked, and the others get labels. */
static void make_field(slab *s, const char *text, lettering design)
{
    int number = s->all.count++;
    stele_field *field = &s->fields[number];
    stele_box other_boxes[MOST], *box = number ? other_boxes : s->boxes;
    design.height = HEIGHT, design.lines = 3, design.letters = 18;
    stele_plane grey = lettering_write(design, keep(g_ascii_strup(text, -1)), box);
    for (size_t i = 0; i < stele_plane_area(&grey); i++)
        grey.values[i] -= 0.45F + 0.2F * (float)(i % grey.width) / grey.width;
    if (number == 0) s->truth = stele_plane_copy(&grey);
    *field = (stele_field){.letter_height = HEIGHT,
                           .grey = grey,
                           .damage = stele_plane_new(grey.width, grey.height),
                           .intact = stele_plane_new(grey.width, grey.height)};
    for (const char *c = text; *c; box += g_ascii_isalpha(*c++)) {
        if (g_ascii_islower(*c)) paint(&field->damage, stele_box_grow(*box, 3), 1);
        if (g_ascii_isupper(*c))
            s->items[s->labels.count++] =
                (stele_label){.letter = (uint32_t)*c, .field = number, .box = *box, .quality = 1};
    }
    for (size_t i = 0; i < stele_plane_area(&grey); i++) {
        field->intact.values[i] = 1 - field->damage.values[i];
        grey.values[i] *= field->intact.values[i];
    }
    for (int c = 0; c < 3; c++)
        field->detail[c] = stele_plane_copy(&grey);
}

static slab *cut(const char *object, const char *reading, lettering design)
{
    slab *s = keep(g_new0(slab, 1));
    s->all.items = s->fields;
    s->labels.items = s->items;
    make_field(s, keep(g_strconcat(SOUND, object, NULL)), design);
    stele_error err = {0};
    const char *text = keep(g_strconcat(SOUND, reading, NULL));
    stele_file file = {scratch_write("reading.txt", text, strlen(text)), "reading.txt"};
    ck_assert_msg(!stele_reading_load(&s->reading, &file, &err), "%s", err.detail);
    s->first = s->reading.lines[2].first;
    s->alignment = (stele_alignment){keep(g_new0(stele_place, s->reading.sign_count)),
                                     keep(g_new0(stele_line_fit, s->reading.line_count))};
    ck_assert(!stele_fill_start(&s->fill, s->fields, &err));
    s->task = (stele_glyph_task){.fields = &s->all,
                                 .reading = &s->reading,
                                 .alignment = &s->alignment,
                                 .labels = &s->labels};
    return s;
}

static void supply(slab *s)
{
    stele_error err = {0};
    ck_assert(!stele_labels_align(&s->alignment, &s->reading, &s->labels, NULL, &err));
    ck_assert(!stele_glyphs_place(s->outcomes, &s->task, &s->fill, &err));
    ck_assert(!stele_glyphs_draw(&s->fill, s->outcomes, &s->task, &err));
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++)
        if (s->fields[0].damage.values[i] == 0 && s->fill.detail[1].values[i] != s->truth.values[i])
            ck_abort_msg("a pixel outside the mask changed");
}

static void release(slab *s)
{
    for (int i = 0; i < s->all.count; i++)
        stele_field_release(&s->fields[i]);
    stele_plane_release(&s->truth);
    stele_fill_release(&s->fill);
    stele_reading_release(&s->reading);
}

/* One character for each letter of the last line: . found, ~ mended, + supplied, ? doubtful; and
 * if missing, its reason: Frame, Mask, Room, Glyph, Erased, or X for no fit. */
static const char *describe(const slab *s)
{
    char *text = keep(g_malloc0(MOST)), *end = text;
    for (int i = s->first; i < s->reading.sign_count; i++) {
        const stele_outcome *o = &s->outcomes[i];
        if (s->reading.signs[i].kind != STELE_SIGN_LETTER) continue;
        if (o->status == STELE_LETTER_MISSING)
            *end++ = " FMRGEX"[o->reason];
        else
            *end++ = (o->doubtful ? " .~?" : " .~+")[o->status];
    }
    return text;
}

/* The correlation of the result with the truth, over the damage. */
static double likeness(const slab *s)
{
    double shared = 0, drawn = 1e-9, real = 0;
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++) {
        if (s->fields[0].damage.values[i] == 0) continue;
        double a = s->fill.detail[1].values[i], b = s->truth.values[i];
        shared += a * b, drawn += a * a, real += b * b;
    }
    return shared / sqrt(drawn * real);
}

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
    /* Two too many must not slide onto the letters that survive. */
    {"SENatRER", "sen[atre]rer", "...RRRR..."},
    {"SENATorES", "senat[o]es", ".....?.."},
};

START_TEST(every_letter_is_accounted_for)
{
    slab *s = cut(cases[_i].object, cases[_i].reading, (lettering){.finish = CARVED});
    supply(s);
    ck_assert_str_eq(describe(s), cases[_i].want);
    bool drawn = stele_plane_mean_in(&s->fill.letters, stele_plane_box(&s->truth)) > 0;
    ck_assert(drawn == (strpbrk(cases[_i].want, "+?") != NULL));
    release(s);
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
    slab *s = cut(object, "senatores domus",
                  (lettering){.finish = _i % FINISHES, .angle = angle, .seed = _i});
    supply(s);
    for (int i = s->first + first; i < s->first + first + 2; i++) {
        const stele_outcome *o = &s->outcomes[i];
        ck_assert_int_eq(o->status, STELE_LETTER_SUPPLIED);
        ck_assert_float_eq_tol(stele_box_x(o->box), stele_box_x(s->boxes[i]), 0.1F * HEIGHT);
        ck_assert_float_eq_tol(stele_box_y(o->box), stele_box_y(s->boxes[i]), 0.05F * HEIGHT);
        int source = 0;
        while (source < MOST - 1 && !stele_box_equal(s->boxes[source], o->source_box))
            source++;
        ck_assert_uint_eq(s->reading.signs[source].letter, s->reading.signs[i].letter);
    }
    ck_assert_double_gt(likeness(s), 0.5);
    release(s);
}
END_TEST

static void wear(slab *s)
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
    slab *s = cut("SENa toRES", "senatores", (lettering){.finish = CARVED});
    wear(s);
    supply(s);
    ck_assert_str_eq(describe(s), "...~~~...");
    ck_assert_double_gt(likeness(s), 0.85);
    release(s);
}
END_TEST

START_TEST(traces_of_another_letter_refuse_the_reading)
{
    slab *s = cut("SENAToRES", "senatares", (lettering){.finish = CARVED});
    wear(s);
    supply(s);
    ck_assert_str_eq(describe(s), ".....X...");
    release(s);
}
END_TEST

/* The lower 45% of the letter survives: it is an O. */
START_TEST(what_survives_of_a_letter_confirms_or_refuses_it)
{
    slab *s = cut("SENAToRES", _i ? "senatores" : "senat[n]res", (lettering){.finish = CARVED});
    stele_box foot = stele_box_grow(s->boxes[s->first + 5], 3);
    foot.y += foot.height * 55 / 100;
    paint(&s->fields[0].damage, foot, 0);
    paint(&s->fields[0].intact, foot, 1);
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++)
        s->fields[0].grey.values[i] = s->fill.detail[1].values[i] =
            s->truth.values[i] * s->fields[0].intact.values[i];
    supply(s);
    ck_assert_str_eq(describe(s), _i ? ".....~..." : ".....X...");
    if (_i)
        ck_assert_double_gt(likeness(s), 0.85);
    else
        ck_assert_double_eq(likeness(s), 0);
    release(s);
}
END_TEST

START_TEST(a_search_cannot_drop_a_letter_from_a_lacuna)
{
    slab *s = cut("SENatoRES", "sen[ato]res", (lettering){0});
    s->alignment.places[s->first + 4].sight = STELE_SIGHT_OMITTED;
    supply(s);
    ck_assert_str_eq(describe(s), "...+++...");
    release(s);
}
END_TEST

START_TEST(writing_after_the_damage_refuses_a_reading_that_ends_in_it)
{
    slab *s = cut(_i ? "SENATorE" : "SENATor", "senat[e]", (lettering){.finish = CARVED});
    s->labels.count -= _i;
    supply(s);
    ck_assert_str_eq(describe(s), _i ? ".....X" : ".....+");
    release(s);
}
END_TEST

/* As if a search had found the last line's letters. */
static void supply_after_search(slab *s, float quality)
{
    supply(s);
    s->labels.count = 0;
    for (int i = s->first; i < s->reading.sign_count; i++)
        if (s->alignment.places[i].sight)
            s->alignment.places[i] = (stele_place){STELE_SIGHT_SEEN, s->boxes[i], quality};
    ck_assert(!stele_glyphs_place(s->outcomes, &s->task, NULL, &(stele_error){0}));
}

START_TEST(a_doubtful_place_needs_firm_neighbours)
{
    slab *s = cut("SENATOre", "senato[re]s", (lettering){.finish = CARVED});
    supply_after_search(s, _i ? 0.9F : 0.4F);
    ck_assert_str_eq(describe(s), _i ? "......??M" : "......XXM");
    release(s);
}
END_TEST

START_TEST(a_faint_letter_on_its_neighbours_strokes_is_not_found)
{
    slab *s = cut("SENATORES", "senatores", (lettering){.finish = CARVED});
    supply_after_search(s, 0.9F);
    stele_place *place = &s->alignment.places[s->first + 4];
    place->quality = 0.5F;
    place->box.x += _i * place->box.width * 3 / 4;
    ck_assert(!stele_glyphs_place(s->outcomes, &s->task, NULL, &(stele_error){0}));
    ck_assert_str_eq(describe(s), _i ? "....M...." : ".........");
    release(s);
}
END_TEST

START_TEST(an_unconfirmed_letter_with_mended_strokes_is_doubtful)
{
    slab *s = cut("SENATORE", "senatores", (lettering){.finish = CARVED});
    stele_box half = s->boxes[s->first + 7];
    half.x += half.width + HEIGHT / 8, half.height /= 3;
    paint(&s->fields[0].damage, half, 1);
    paint(&s->fill.strokes, half, (float)_i);
    supply(s);
    const stele_outcome *o = &s->outcomes[s->first + 8];
    ck_assert_int_eq(o->status, _i ? STELE_LETTER_MENDED : STELE_LETTER_MISSING);
    ck_assert_int_eq(o->doubtful, _i);
    release(s);
}
END_TEST

START_TEST(erasures_are_restored_on_request)
{
    slab *s = cut("SENatoRES", "sen〚ato〛res", (lettering){0});
    s->task.restore_erasures = true;
    supply(s);
    ck_assert_str_eq(describe(s), "...+++...");
    release(s);
}
END_TEST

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
    slab *s = cut("FIDES fAMA", sources[_i].reading, (lettering){0});
    s->items[s->first].quality = sources[_i].quality;
    supply(s);
    ck_assert_str_eq(describe(s), sources[_i].want);
    release(s);
}
END_TEST

START_TEST(an_exemplar_lends_a_letter)
{
    slab *s = cut("SENAfORES", "sena[f]ores", (lettering){.finish = CARVED});
    make_field(s, "FIDES", (lettering){.finish = CARVED, .seed = 1});
    supply(s);
    ck_assert_str_eq(describe(s), "....+....");
    ck_assert_int_eq(s->outcomes[s->first + 4].source_field, 1);
    ck_assert_double_gt(likeness(s), 0.5);
    release(s);
}
END_TEST

/* Even at random, and though the exemplar's only label says that its N is an O. */
START_TEST(a_mislabelled_letter_is_never_copied)
{
    slab *s = cut("SENAToRES", "senat[o]res", (lettering){0});
    make_field(s, "N", (lettering){.seed = 1});
    s->items[s->labels.count - 1].letter = 'O';
    s->task.random_glyphs = true;
    const stele_outcome *o = &s->outcomes[s->first + 5];
    supply(s);
    stele_box first = o->source_box;
    bool varies = false;
    for (s->task.seed = 1; s->task.seed < 12; s->task.seed++) {
        ck_assert(!stele_glyphs_place(s->outcomes, &s->task, NULL, &(stele_error){0}));
        ck_assert_int_eq(o->source_field, 0);
        varies |= !stele_box_equal(o->source_box, first);
    }
    ck_assert(varies);
    release(s);
}
END_TEST

START_TEST(a_pin_fixes_place_and_glyph)
{
    slab *s = cut("SENAToRES", "senat[o]res", (lettering){0});
    int sign = s->first + 5;
    stele_box place = s->boxes[sign], source = s->boxes[7 + _i * 2];
    place.x += 3, place.y -= 2;
    s->items[s->labels.count++] = (stele_label){
        .letter = 'O', .box = place, .sign = &s->reading.signs[sign], .source_box = source};
    supply(s);
    ck_assert_int_eq(s->outcomes[sign].status, STELE_LETTER_SUPPLIED);
    ck_assert(stele_box_equal(s->outcomes[sign].drawn_box, place));
    ck_assert(stele_box_equal(s->outcomes[sign].source_box, source));
    release(s);
}
END_TEST

START_TEST(a_pinned_source_of_another_letter_is_not_drawn)
{
    slab *s = cut("SENAToRES", "senat[o]res", (lettering){0});
    int sign = s->first + 5;
    s->items[s->labels.count++] = (stele_label){.letter = 'O',
                                                .box = s->boxes[sign],
                                                .sign = &s->reading.signs[sign],
                                                .source_box = s->boxes[5]};
    supply(s);
    int source = 0;
    while (source < sign && !stele_box_equal(s->boxes[source], s->outcomes[sign].source_box))
        source++;
    ck_assert_int_lt(source, sign);
    ck_assert_uint_eq(s->reading.signs[source].letter, 'O');
    release(s);
}
END_TEST

START_TEST(ink_only_darkens_and_carving_keeps_its_light)
{
    slab *s = cut("SENatoRES", "sen[ato]res", (lettering){.finish = _i ? CARVED : INKED});
    supply(s);
    float lightest = 0;
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++)
        lightest = fmaxf(lightest, s->fields[0].damage.values[i] * s->fill.detail[0].values[i]);
    if (_i)
        ck_assert_float_gt(lightest, 0.05F);
    else
        ck_assert_float_eq(lightest, 0);
    release(s);
}
END_TEST

START_TEST(any_boxes_are_survived)
{
    stele_random random = {_i};
    slab *s = cut("SENatoRES", "sen[ato]res", (lettering){0});
    for (int i = 0; i < s->labels.count; i += 1 + _i % 3) {
        stele_box *box = &s->items[i].box;
        box->width = 1 + stele_random_below(&random, _i % 2 ? 600 : 12);
        box->height = 1 + stele_random_below(&random, _i % 2 ? 200 : 12);
        s->items[i].sign = i < s->first ? &s->reading.signs[i] : NULL;
    }
    supply(s);
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++)
        if (!isfinite(s->fill.detail[0].values[i])) ck_abort_msg("a pixel is not a number");
    release(s);
}
END_TEST

TESTS(glyphs)
{
    tcase_add_loop_test(tests, every_letter_is_accounted_for, 0, COUNT(cases));
    tcase_add_loop_test(tests, lost_letters_return_to_their_places, 0, 12);
    tcase_add_test(tests, traces_outweigh_equal_spacing);
    tcase_add_test(tests, traces_of_another_letter_refuse_the_reading);
    tcase_add_loop_test(tests, what_survives_of_a_letter_confirms_or_refuses_it, 0, 2);
    tcase_add_test(tests, a_search_cannot_drop_a_letter_from_a_lacuna);
    tcase_add_loop_test(tests, writing_after_the_damage_refuses_a_reading_that_ends_in_it, 0, 2);
    tcase_add_loop_test(tests, a_doubtful_place_needs_firm_neighbours, 0, 2);
    tcase_add_loop_test(tests, a_faint_letter_on_its_neighbours_strokes_is_not_found, 0, 2);
    tcase_add_loop_test(tests, an_unconfirmed_letter_with_mended_strokes_is_doubtful, 0, 2);
    tcase_add_test(tests, a_pinned_source_of_another_letter_is_not_drawn);
    tcase_add_test(tests, erasures_are_restored_on_request);
    tcase_add_loop_test(tests, only_sound_letters_are_copied, 0, COUNT(sources));
    tcase_add_test(tests, an_exemplar_lends_a_letter);
    tcase_add_test(tests, a_mislabelled_letter_is_never_copied);
    tcase_add_loop_test(tests, a_pin_fixes_place_and_glyph, 0, 2);
    tcase_add_loop_test(tests, ink_only_darkens_and_carving_keeps_its_light, 0, 2);
    tcase_add_loop_test(tests, any_boxes_are_survived, 0, 12);
}
