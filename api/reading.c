#include "api/reading.h"

#include <glib.h>

#include "engine/text/alphabet.h"

enum { LONGEST_ROW_OF_CROSSES = 99 };

/* From the outermost bracket to the innermost. */
enum { ERASED, ADDED, LOST, LEVELS };

static bool is_within(const stele_sign *sign, int level)
{
    return sign && (level == ERASED ? sign->erased : level == ADDED ? sign->off_line : sign->lost);
}

/* The outermost level at which two neighbours cannot share a bracket, or LEVELS. */
static int first_change(const stele_sign *a, const stele_sign *b)
{
    for (int level = 0; level < LEVELS; level++)
        if (is_within(a, level) != is_within(b, level)) return level;
    bool apart =
        a && b &&
        (a->doubtful != b->doubtful || a->kind >= STELE_SIGN_GAP || b->kind >= STELE_SIGN_GAP);
    return apart ? LOST : LEVELS;
}

/* Either sign may be NULL, for the line's end. */
static void write_between(GString *text, const stele_sign *before, const stele_sign *after)
{
    static const char *const opening[] = {"〚", "\\", "["}, *const closing[] = {"〛", "/", "]"};
    int change = first_change(before, after);
    if (change <= LOST && before && before->doubtful) g_string_append_c(text, '?');
    for (int level = LEVELS - 1; level >= change; level--)
        if (is_within(before, level)) g_string_append(text, closing[level]);
    if (before && before->word_ends == (after != NULL)) g_string_append_c(text, after ? ' ' : '-');
    for (int level = change; level < LEVELS; level++)
        if (is_within(after, level)) g_string_append(text, opening[level]);
}

static void write_sign(GString *text, const stele_sign *sign)
{
    switch (sign->kind) {
    case STELE_SIGN_LETTER:
        g_string_append_unichar(text, sign->letter);
        g_string_append(text, sign->unclear ? "\u0323" : "");
        g_string_append(text, sign->ligatured ? "\u0361" : "");
        break;
    case STELE_SIGN_SYMBOL: g_string_append(text, "•"); break;
    case STELE_SIGN_GAP:
        g_string_append_printf(text, sign->extent ? ".%d" : "---", sign->extent);
        break;
    case STELE_SIGN_ILLEGIBLE:
        for (int i = 0; i < CLAMP(sign->extent, 1, LONGEST_ROW_OF_CROSSES); i++)
            g_string_append_c(text, '+');
        if (!sign->extent || sign->extent > LONGEST_ROW_OF_CROSSES) g_string_append_c(text, '?');
        break;
    case STELE_SIGN_VACAT:
        g_string_append_printf(text, sign->extent ? "(vac. %d)" : "(vac.)", sign->extent);
        break;
    }
}

char *stele_reading_line_text(const stele_reading *reading, int line)
{
    GString *text = g_string_new(NULL);
    const stele_sign *signs = reading->signs + reading->lines[line].first, *before = NULL;
    for (int i = 0; i < reading->lines[line].count; before = &signs[i++]) {
        write_between(text, before, &signs[i]);
        write_sign(text, &signs[i]);
    }
    write_between(text, before, NULL);
    return g_string_free(text, FALSE);
}

static json_t *sign_json(const stele_sign *sign)
{
    static const char *const kinds[] = {"letter", "symbol", "gap", "illegible", "vacat"};
    const struct {
        const char *name;
        bool holds;
    } states[] = {
        {"lost", sign->lost},           {"doubtful", sign->doubtful},
        {"unclear", sign->unclear},     {"erased", sign->erased},
        {"ligatured", sign->ligatured}, {"off_line", sign->off_line},
        {"word_ends", sign->word_ends},
    };
    json_t *json = json_pack("{s:s}", "kind", kinds[sign->kind]);
    char letter[STELE_LETTER_SIZE];
    if (sign->letter)
        json_object_set_new(json, "character",
                            json_string(stele_letter_text(letter, sign->letter)));
    if (sign->extent) json_object_set_new(json, "extent", json_integer(sign->extent));
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        if (states[i].holds) json_object_set_new(json, states[i].name, json_true());
    return json;
}

static json_t *line_json(const stele_reading *reading, int index)
{
    const stele_reading_line *line = &reading->lines[index];
    g_autofree char *text = stele_reading_line_text(reading, index);
    g_autoptr(GString) letters = g_string_new(NULL);
    json_t *signs = json_array();
    for (int i = line->first; i < line->first + line->count; i++) {
        if (reading->signs[i].letter) g_string_append_unichar(letters, reading->signs[i].letter);
        json_array_append_new(signs, sign_json(&reading->signs[i]));
    }
    return json_pack("{s:i, s:s, s:s, s:s, s:o}", "text_part", line->part + 1, "line", line->number,
                     "text", text, "letters", letters->str, "signs", signs);
}

json_t *stele_reading_json(const stele_reading *reading)
{
    json_t *lines = json_array(), *warnings = json_array();
    for (int i = 0; i < reading->line_count; i++)
        json_array_append_new(lines, line_json(reading, i));
    for (int i = 0; i < reading->warning_count; i++)
        json_array_append_new(warnings, json_string(reading->warnings[i]));
    return json_pack("{s:o, s:o}", "lines", lines, "warnings", warnings);
}
