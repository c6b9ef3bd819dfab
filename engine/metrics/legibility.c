#include "engine/metrics/legibility.h"

#include <math.h>

#include "engine/image/boxes.h"
#include "engine/metrics/edits.h"
#include "engine/object/lines.h"
#include "engine/object/survey.h"
#include "engine/picture/overview.h"
#include "engine/text/alphabet.h"

static const float longest_line = 1000; /* In letter heights: more than Tesseract takes. */
static const float least_confidence = 0.1F;
static const float least_contrast = 0.4F; /* Down a column of an excerpt that has a stroke. */

typedef struct {
    stele_survey survey; /* Of the best picture at hand. */
    stele_courses courses;
    stele_ocr *ocr;
    const stele_watch *watch;
} reader;

static char *text_of(const stele_reading *reading)
{
    GString *text = g_string_new(NULL);
    for (const stele_reading_line *line = reading->lines;
         line < reading->lines + reading->line_count; line++) {
        if (text->len) g_string_append_c(text, '\n');
        for (int i = line->first; i < line->first + line->count; i++)
            if (reading->signs[i].kind == STELE_SIGN_LETTER)
                g_string_append_unichar(text, reading->signs[i].letter);
    }
    return g_strchomp(g_string_free(text, FALSE));
}

/* As given; else by a text's script; else by the look of the letters. */
static stele_status choose_language(char language[STELE_LANGUAGE_SIZE], const reader *from,
                                    const stele_comparison *comparison, stele_error *err)
{
    const stele_reading *known =
        comparison->reference_text ? comparison->reference_text : comparison->guide;
    const char *chosen = comparison->options->language;
    stele_letter_widths seen;
    if (!*chosen && known) {
        g_autofree char *text = text_of(known);
        chosen = stele_ocr_stock(stele_text_script(text));
    } else if (!*chosen) {
        stele_sheet sheet = stele_survey_sheet(&from->survey, 1);
        if (stele_widths_read(&seen, &sheet, 1, NULL, from->watch, err)) return err->status;
        chosen = seen.language;
    }
    g_strlcpy(language, chosen, STELE_LANGUAGE_SIZE);
    return STELE_OK;
}

/* A word or two are too few to show a face or a line. false when memory ran out. */
static bool take_as_one_line(reader *out, const stele_picture *picture)
{
    stele_survey *survey = &out->survey;
    stele_box whole = {0, 0, picture->width, picture->height};
    stele_region_replace(&survey->face, stele_region_box(whole));
    stele_plane_replace(&survey->missing, stele_plane_new(survey->grey.width, survey->grey.height));
    out->courses = (stele_courses){g_renew(stele_course, out->courses.items, 1), 1};
    *out->courses.items =
        (stele_course){.y = stele_box_y(whole), .height = 0.7F * (float)whole.height};
    return survey->face && survey->missing.values;
}

static stele_status find_lines(reader *out, const stele_comparison *comparison, stele_error *err)
{
    const stele_picture *best =
        comparison->reference ? comparison->reference : comparison->judged[STELE_AFTER];
    stele_survey_hints hints = {.known_height = (float)comparison->options->letter_height};
    if (stele_survey_take(&out->survey, best, hints, out->watch, err)) return err->status;
    stele_sheet sheet = stele_survey_sheet(&out->survey, 1);
    if (!stele_courses_find(&out->courses, &sheet)) return stele_fail_memory(err);
    return out->courses.count || take_as_one_line(out, best) ? STELE_OK : stele_fail_memory(err);
}

static bool is_blank(const stele_plane *line, int x)
{
    float low = INFINITY, high = -INFINITY;
    for (int y = 0; y < line->height; y++) {
        low = fminf(low, stele_plane_row(line, y)[x]);
        high = fmaxf(high, stele_plane_row(line, y)[x]);
    }
    return high - low < least_contrast;
}

/* Tesseract invents letters in a long blank. false when memory ran out. */
static bool trim(stele_plane *line)
{
    int left = 0, right = line->width - 1;
    while (left < right && is_blank(line, left))
        left++;
    while (right > left && is_blank(line, right))
        right--;
    stele_box kept = stele_box_grow((stele_box){left, 0, right + 1 - left, line->height},
                                    STELE_EXCERPT_LETTER_HEIGHT / 4);
    stele_plane_replace(line,
                        stele_plane_crop(line, stele_box_intersect(kept, stele_plane_box(line))));
    return line->values;
}

stele_status stele_legibility_read(GString *text, stele_ocr *ocr, const stele_sheet *sheet,
                                   const stele_band *band, float length, stele_error *err)
{
    stele_excerpt excerpt = {0};
    stele_ocr_line line = {0};
    stele_status status = stele_excerpt_cut(&excerpt, sheet, band, length) && trim(&excerpt.line)
                              ? stele_ocr_read(&line, ocr, &excerpt.line, err)
                              : stele_fail_memory(err);
    stele_plane_release(&excerpt.line);
    stele_plane_release(&excerpt.lost);
    for (const stele_ocr_box *box = line.boxes; box < line.boxes + line.count; box++) {
        gunichar letter = box->confidence < least_confidence ? 0 : stele_letter_fold(box->letter);
        if (letter) g_string_append_unichar(text, letter);
    }
    return status;
}

/* From one side of the face to the other, since a course's ends are only rough. */
static stele_status read_line(GString *text, const reader *from, const stele_sheet *sheet,
                              const stele_course *course, stele_error *err)
{
    stele_box face = stele_region_bounds(from->survey.face);
    float cell = from->survey.cell, middle = (float)face.x + (float)face.width / 2;
    stele_band band = {middle / cell, stele_course_y(course, middle) / cell, course->height / cell,
                       course->slope, 0};
    float length = fmaxf((float)face.width / cell * hypotf(1, course->slope), 1);
    if (band.height < STELE_BAND_LOWEST || length > longest_line * band.height) return STELE_OK;
    if (text->len) g_string_append_c(text, '\n');
    return stele_legibility_read(text, from->ocr, sheet, &band, length, err);
}

/* The caller always frees *out. */
static stele_status read_picture(char **out, const reader *from, const stele_picture *picture,
                                 stele_error *err)
{
    GString *text = g_string_new(NULL);
    stele_overview overview = {0};
    stele_status status = stele_overview_read(&overview, picture, NULL, from->watch, err);
    stele_plane grey = status ? (stele_plane){0} : stele_overview_grey(&overview);
    stele_overview_release(&overview);
    if (!status && !grey.values) status = stele_fail_memory(err);
    stele_sheet sheet = stele_survey_sheet(&from->survey, 1);
    sheet.grey = &grey;
    for (int i = 0; !status && i < from->courses.count; i++) {
        status =
            stele_watch_tell(from->watch, (stele_progress){"scoring", i, from->courses.count}, err);
        if (!status) status = read_line(text, from, &sheet, &from->courses.items[i], err);
    }
    stele_plane_release(&grey);
    *out = g_strchomp(g_string_free(text, FALSE));
    return status;
}

/* A Latin A and a Greek alpha are one shape, and no picture can tell them apart. */
static char *in_script(const char *text, stele_script script)
{
    GString *changed = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text))
        g_string_append_unichar(changed, stele_letter_twin(g_utf8_get_char(text), script));
    return g_string_free(changed, FALSE);
}

int stele_legibility_edits(const char *text, const char *truth)
{
    stele_script script = stele_text_script(truth);
    g_autofree char *a = in_script(text, script), *b = in_script(truth, script);
    return stele_edit_distance(a, b);
}

/* Tesseract's reading of the reference stands for the same writing as any guide does. */
static bool is_guided(const stele_metrics *metrics, const stele_comparison *comparison)
{
    if (!comparison->guide || !metrics->text_given) return comparison->guide;
    g_autofree char *guide = text_of(comparison->guide);
    int one = stele_edit_distance(guide, ""), other = stele_edit_distance(metrics->true_text, "");
    int shared = MAX(one, other) - stele_legibility_edits(guide, metrics->true_text);
    return 2 * shared >= MIN(one, other);
}

static stele_status score_texts(stele_metrics *metrics, const reader *from,
                                const stele_comparison *comparison, stele_error *err)
{
    metrics->text_given = comparison->reference_text;
    if (metrics->text_given)
        metrics->true_text = text_of(comparison->reference_text);
    else if (read_picture(&metrics->true_text, from, comparison->reference, err))
        return err->status;
    metrics->guided = is_guided(metrics, comparison);
    for (int i = 0; i < metrics->count; i++) {
        stele_scores *scores = &metrics->of[i];
        if (read_picture(&scores->text, from, comparison->judged[i], err)) return err->status;
        if (*metrics->true_text)
            stele_scores_set_edits(scores,
                                   stele_legibility_edits(scores->text, metrics->true_text));
        else
            stele_scores_excuse(scores, STELE_LEVENSHTEIN, STELE_LLS,
                                metrics->text_given
                                    ? "reference_text has no letter"
                                    : "no letter was read in the reference; give reference_text");
    }
    return STELE_OK;
}

stele_status stele_legibility_measure(stele_metrics *metrics, const stele_comparison *comparison,
                                      const stele_watch *watch, stele_error *err)
{
    reader from = {.watch = watch};
    stele_status status = find_lines(&from, comparison, err);
    if (!status) status = choose_language(metrics->language, &from, comparison, err);
    if (!status) status = stele_ocr_open(&from.ocr, metrics->language, err);
    if (!status) status = score_texts(metrics, &from, comparison, err);
    stele_ocr_close(from.ocr);
    g_free(from.courses.items);
    stele_survey_release(&from.survey);
    if (status != STELE_ERR_MODEL) return status;
    for (int i = 0; i < metrics->count; i++)
        stele_scores_excuse(&metrics->of[i], STELE_LEVENSHTEIN, STELE_LLS, err->detail);
    *err = (stele_error){0};
    return STELE_OK;
}
