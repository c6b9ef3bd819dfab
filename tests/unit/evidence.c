/* What the report and the marked view say of a restoration by `auto`. */
#include <string.h>

#include "tests/support/scratch.h"
#include "tests/support/slab.h"
#include "tests/support/tests.h"

static const char *text_at(json_t *report, const char *path)
{
    return json_string_value(report_at(report, path));
}

static double marked_as(json_t *report, const char *name)
{
    json_t *key = report_at(report, "marked");
    for (size_t i = 0; i < json_array_size(key); i++)
        if (g_str_equal(text_at(json_array_get(key, i), "name"), name))
            return report_number(json_array_get(key, i), "pixels");
    return 0;
}

static slab slab_with_boxes(const char *word)
{
    slab stone = slab_chipped();
    stone.job.transcription = slab_reading(word);
    stone.job.letters = slab_boxes();
    return stone;
}

START_TEST(every_letter_is_listed_and_a_supplied_one_names_its_source)
{
    slab stone = slab_with_boxes("f[rat]ri");
    json_t *report = restore(stone.job).report, *letter = report_at(report, "letters.23");
    ck_assert_uint_eq(json_array_size(report_at(report, "letters")), 59);
    ck_assert_str_eq(text_at(letter, "character"), "A");
    ck_assert_str_eq(text_at(letter, "line"), "2");
    ck_assert_double_eq_tol(report_number(letter, "box.0"), stone.lost[1].x, 5);
    ck_assert_str_eq(text_at(letter, "source.name"), "slab.png");
    int originals = 0;
    for (size_t i = 0; i < 59; i++) {
        json_t *other = json_array_get(report_at(report, "letters"), i);
        originals += json_equal(report_at(other, "box"), report_at(letter, "source.box")) &&
                     g_str_equal(text_at(other, "character"), "A");
    }
    ck_assert_int_eq(originals, 1);
    ck_assert_str_eq(text_at(report, "lines.1.fit"), "good");
    ck_assert_str_eq(text_at(report, "regions.0.treatment"), "letters");
    ck_assert_uint_eq(json_array_size(report_at(report, "face.lines")), 4);
    ck_assert_str_eq(text_at(report, "provenance.letters.name"), "boxes.json");
    ck_assert_str_eq(text_at(report, "provenance.transcription.sha256"),
                     keep(g_compute_checksum_for_string(
                         G_CHECKSUM_SHA256, read_file(stone.job.transcription, NULL), -1)));
}
END_TEST

static const struct {
    const char *word; /* NULL for no reading. */
    const char *mark, *warning, *reason;
} accounts[] = {
    {"f[rat]ri", "supplied", NULL, NULL},
    {"f[rat?]ri", "doubtful", "letters_doubtful", NULL},
    {NULL, "lost", "writing_lost", NULL},
    {"f[---]ri", "lost", "writing_lost", NULL},
    {"f[ratermanda]ri", "lost", "letters_not_drawn", "no_room"},
    {"f[bcg]ri", "lost", "letters_not_drawn", "no_glyph"},
    {"f〚rat〛ri", "lost", "writing_lost", "erased"},
    {"f (vac. 3) ri", "surface", NULL, NULL},
};

START_TEST(the_chip_is_marked_as_what_became_of_it)
{
    slab stone = accounts[_i].word ? slab_with_boxes(accounts[_i].word) : slab_chipped();
    outcome result = restore(stone.job);
    json_t *report = result.report;
    double area = report_number(report, "restored_pixels"), marked = 0;
    for (size_t i = 0; i < json_array_size(report_at(report, "marked")); i++)
        marked += report_number(json_array_get(report_at(report, "marked"), i), "pixels");
    ck_assert_double_eq(marked, area);
    ck_assert_double_gt(marked_as(report, accounts[_i].mark), 0.7 * area);
    raster view = raster_load(result.marked);
    ck_assert_int_eq(raster_changes_outside(&stone.truth, &view, stone.chip), 0);

    const char *warning = accounts[_i].warning;
    ck_assert_int_eq(json_is_true(report_at(report, "needs_review")), warning != NULL);
    ck_assert(!warning || report_warns(report, warning));
    ck_assert_pstr_eq(text_at(report, "letters.22.reason"), accounts[_i].reason);
    stone.job.options = keep(g_strconcat(stone.job.options, " strict=true", NULL));
    if (warning) ck_assert_str_eq(restore_or_fail(stone.job).err.input, "strict");
}
END_TEST

static const struct {
    const char *options, *supplied;
    const char *refused; /* The input that the error names. */
} choices[] = {
    {"lines=1-3", "RAT", NULL}, {"lines=2–4 text_part=1", "RAT", NULL},
    {"lines=3-4", "", NULL},    {"lines=3-1", NULL, "lines"},
    {"lines=9", NULL, "lines"}, {"text_part=2", NULL, "text_part"},
};

START_TEST(only_the_chosen_lines_are_sought)
{
    slab stone = slab_with_boxes("f[rat]ri");
    stone.job.options = keep(g_strjoin(" ", stone.job.options, choices[_i].options, NULL));
    outcome result = restore_or_fail(stone.job);
    ck_assert_str_eq(result.err.input, choices[_i].refused ? choices[_i].refused : "");
    if (result.report)
        ck_assert_str_eq(report_letters(result.report, "supplied"), choices[_i].supplied);
}
END_TEST

static bool refuse_all_work(void *, const stele_progress *)
{
    return false;
}

START_TEST(a_broken_text_fails_before_any_work)
{
    slab stone = slab_with_boxes(_i ? "f[rat]ri" : "f[rat)ri");
    if (_i) stone.job.letters = scratch_write("broken.json", "{", 1);
    stone.job.watch = &(stele_watch){refuse_all_work, NULL};
    ck_assert_str_eq(restore_or_fail(stone.job).err.input, _i ? "letters" : "transcription");
}
END_TEST

START_TEST(a_face_that_is_all_damage_is_refused)
{
    slab stone = slab_chipped();
    stone.job.face = stone.job.mask;
    ck_assert_str_eq(restore_or_fail(stone.job).err.input, "face");
}
END_TEST

START_TEST(mesa_takes_its_letter_widths_from_boxes_or_a_reading)
{
    slab stone = slab_with_boxes("f[rat]ri");
    if (_i) stone.job.letters = NULL;
    stone.job.options = "method=mesa layer_weights=letters iterations=0";
    json_t *report = restore(stone.job).report;
    ck_assert_str_eq(text_at(report, "letter_widths.source"), _i ? "alignment" : "boxes");
    ck_assert_double_eq_tol(report_number(report, "letter_widths.count"), 56, 4);
    ck_assert_uint_eq(json_array_size(report_at(report, "letters")), 0);
    ck_assert_double_eq(marked_as(report, "texture"), report_number(report, "restored_pixels"));
}
END_TEST

TESTS(evidence)
{
    tcase_add_test(tests, every_letter_is_listed_and_a_supplied_one_names_its_source);
    tcase_add_loop_test(tests, the_chip_is_marked_as_what_became_of_it, 0, SLOW(COUNT(accounts)));
    tcase_add_loop_test(tests, only_the_chosen_lines_are_sought, 0, SLOW(COUNT(choices)));
    tcase_add_loop_test(tests, a_broken_text_fails_before_any_work, 0, 2);
    tcase_add_test(tests, a_face_that_is_all_damage_is_refused);
    tcase_add_loop_test(tests, mesa_takes_its_letter_widths_from_boxes_or_a_reading, 0, SLOW(2));
}
