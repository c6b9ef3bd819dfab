#include "engine/text/draft.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { MOST_WARNINGS = 20 };
enum { CIRCUMFLEX = 0x302, UNDERDOT = 0x323, UNDERLINE = 0x332, TIE = 0x361 };

#define INPUT "transcription"

void stele_draft_begin(stele_draft *draft, stele_error *err)
{
    *draft = (stele_draft){.source_line = 1,
                           .signs = g_array_new(false, false, sizeof(stele_sign)),
                           .lines = g_array_new(false, false, sizeof(stele_reading_line)),
                           .warnings = g_ptr_array_new(),
                           .err = err};
}

static stele_sign *sign_at(const stele_draft *draft, int index)
{
    return &g_array_index(draft->signs, stele_sign, index);
}

/* NULL at the start of a line. */
static stele_sign *last_sign(const stele_draft *draft)
{
    return draft->line.count ? sign_at(draft, (int)draft->signs->len - 1) : NULL;
}

static void append(stele_draft *draft, stele_sign sign)
{
    if (draft->status) return;
    if (draft->signs->len == STELE_MOST_SIGNS) {
        draft->status = stele_fail(draft->err, STELE_ERR_LIMIT, INPUT,
                                   INPUT " has more than the limit of %d signs", STELE_MOST_SIGNS);
        return;
    }
    g_array_append_val(draft->signs, sign);
    draft->line.count++;
    draft->after_letter = sign.kind == STELE_SIGN_LETTER;
}

void stele_draft_add(stele_draft *draft, stele_sign_kind kind, int extent)
{
    if (draft->muted) return;
    stele_sign sign = draft->style, *last = last_sign(draft);
    sign.kind = kind;
    if (kind != STELE_SIGN_SYMBOL) {
        sign.extent = CLAMP(extent, 0, STELE_MOST_EXTENT);
        sign.lost = kind == STELE_SIGN_GAP || (sign.lost && kind == STELE_SIGN_VACAT);
        sign.doubtful = sign.unclear = false;
    }
    if (kind == STELE_SIGN_SYMBOL || !last || last->kind != kind || last->erased != sign.erased ||
        last->off_line != sign.off_line) {
        append(draft, sign);
        return;
    }
    bool known = last->extent && sign.extent;
    last->extent = known ? MIN(last->extent + sign.extent, STELE_MOST_EXTENT) : 0;
    last->word_ends = false;
}

static void write_mark(stele_draft *draft, uint32_t mark)
{
    stele_sign *last = last_sign(draft);
    if (!last || !draft->after_letter) {
        /* Papyrologists print an unread letter as a dot under nothing. */
        if (mark == UNDERDOT)
            stele_draft_add(draft, draft->style.lost ? STELE_SIGN_GAP : STELE_SIGN_ILLEGIBLE, 1);
        return;
    }
    last->unclear |= mark == UNDERDOT;
    last->lost |= mark == UNDERLINE; /* An earlier editor saw it. */
    last->ligatured |= mark == TIE || (mark == CIRCUMFLEX && draft->script == STELE_SCRIPT_LATIN);
}

static bool is_symbol(const stele_draft *draft, uint32_t piece)
{
    /* After a Greek word a raised point is the editor's colon. */
    if (piece == U'·') return !draft->after_letter || draft->script != STELE_SCRIPT_GREEK;
    if (g_utf8_strchr("•‧∙⋅⸱⸳᛫⁚⁝⁞⁖⁘⁙∶⋮†‡※", -1, piece)) return true;
    utf8proc_category_t category = utf8proc_category((int32_t)piece);
    return category == UTF8PROC_CATEGORY_SO || category == UTF8PROC_CATEGORY_ND ||
           category == UTF8PROC_CATEGORY_NL || category == UTF8PROC_CATEGORY_NO ||
           category == UTF8PROC_CATEGORY_CO;
}

void stele_draft_write(stele_draft *draft, uint32_t piece)
{
    if (draft->muted) return;
    stele_sign sign = draft->style;
    sign.letter = stele_letter_fold(piece);
    if (sign.letter) {
        draft->script = stele_letter_script(sign.letter);
        append(draft, sign);
    } else if (g_unichar_ismark(piece)) {
        write_mark(draft, piece);
    } else if (is_symbol(draft, piece)) {
        stele_draft_add(draft, STELE_SIGN_SYMBOL, 0);
    } else if (g_unichar_isspace(piece)) {
        if (last_sign(draft)) last_sign(draft)->word_ends = true;
        draft->after_letter = false;
    }
}

void stele_draft_break(stele_draft *draft, bool joined)
{
    stele_sign *last = last_sign(draft);
    if (!last) return;
    last->word_ends = !joined;
    last->ligatured = false;
    g_array_append_val(draft->lines, draft->line);
    draft->line = (stele_reading_line){.part = draft->line.part, .first = (int)draft->signs->len};
    draft->after_letter = false;
}

void stele_draft_number(stele_draft *draft, const char *number, int length)
{
    char *kept = draft->line.number;
    g_snprintf(kept, sizeof draft->line.number, "%.*s", length, number);
    const char *end = NULL;
    g_utf8_validate(kept, -1, &end);
    kept[end - kept] = '\0';
}

void stele_draft_divide(stele_draft *draft)
{
    stele_draft_break(draft, false);
    guint count = draft->lines->len;
    if (count)
        draft->line.part = g_array_index(draft->lines, stele_reading_line, count - 1).part + 1;
    draft->line.number[0] = '\0';
}

void stele_draft_doubt(stele_draft *draft, int first)
{
    for (int i = (int)draft->signs->len - 1; i >= first; i--) {
        stele_sign *sign = sign_at(draft, i);
        if (!sign->lost || sign->doubtful) break;
        sign->doubtful = sign->kind == STELE_SIGN_LETTER || sign->kind == STELE_SIGN_SYMBOL;
    }
}

void stele_draft_join(stele_draft *draft, int first)
{
    for (int i = MAX(first, draft->line.first); i + 1 < (int)draft->signs->len; i++)
        sign_at(draft, i)->ligatured = true;
}

static char *describe(const stele_draft *draft, const char *format, va_list arguments)
{
    char *cause = g_strdup_vprintf(format, arguments);
    char *whole = g_strdup_printf(INPUT ", line %d: %.250s", draft->source_line, cause);
    char *valid = g_utf8_make_valid(whole, -1);
    g_free(whole);
    g_free(cause);
    return valid;
}

void stele_draft_warn(stele_draft *draft, const char *format, ...)
{
    if (draft->warnings->len == MOST_WARNINGS) return;
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(draft->warnings, describe(draft, format, arguments));
    va_end(arguments);
}

void stele_draft_fail(stele_draft *draft, const char *format, ...)
{
    if (draft->status) return;
    va_list arguments;
    va_start(arguments, format);
    char *detail = describe(draft, format, arguments);
    va_end(arguments);
    draft->status = stele_fail(draft->err, STELE_ERR_INPUT, INPUT, "%s", detail);
    g_free(detail);
}

/* Numbers a line `steps` after `from`, by the last figures there: 11.39 leads to 11.40, and 5a to
 * 6. false if that would come before the first line. */
static bool count_from(stele_reading_line *line, const char *from, int steps)
{
    int end = (int)strlen(from);
    while (end && !g_ascii_isdigit(from[end - 1]))
        end--;
    int start = end;
    while (start && g_ascii_isdigit(from[start - 1]))
        start--;
    long number = (end ? strtol(from + start, NULL, 10) : 0) + steps;
    if (number < 1) return false;
    g_snprintf(line->number, sizeof line->number, "%.*s%ld", start, from, number);
    return true;
}

/* Editions number only every fifth line. */
static void number_part(stele_reading_line *lines, int count)
{
    int first = 0;
    while (first < count && !lines[first].number[0])
        first++;
    if (first && (first == count || !count_from(&lines[0], lines[first].number, -first)))
        count_from(&lines[0], "", 1);
    for (int i = 1; i < count; i++)
        if (!lines[i].number[0]) count_from(&lines[i], lines[i - 1].number, 1);
}

static void number_lines(stele_reading *reading)
{
    for (int first = 0, end = 1; end <= reading->line_count; end++) {
        if (end < reading->line_count && reading->lines[end].part == reading->lines[first].part)
            continue;
        number_part(reading->lines + first, end - first);
        first = end;
    }
}

/* Mends a word typed on two keyboards, if its letters can all be read in one script. */
static void unify_word(stele_sign *signs, int count)
{
    int own[STELE_SCRIPT_GREEK + 1] = {0};
    bool as_greek = true, as_latin = true;
    for (int i = 0; i < count; i++) {
        uint32_t letter = signs[i].letter;
        own[stele_letter_script(letter)]++;
        as_greek &= stele_letter_script(stele_letter_twin(letter, STELE_SCRIPT_GREEK)) !=
                    STELE_SCRIPT_LATIN;
        as_latin &= stele_letter_script(stele_letter_twin(letter, STELE_SCRIPT_LATIN)) !=
                    STELE_SCRIPT_GREEK;
    }
    if (as_greek && as_latin) as_greek = own[STELE_SCRIPT_GREEK] >= own[STELE_SCRIPT_LATIN];
    if (!own[STELE_SCRIPT_GREEK] || !own[STELE_SCRIPT_LATIN] || !(as_greek || as_latin)) return;
    for (int i = 0; i < count; i++)
        signs[i].letter =
            stele_letter_twin(signs[i].letter, as_greek ? STELE_SCRIPT_GREEK : STELE_SCRIPT_LATIN);
}

static void unify_words(stele_reading *reading)
{
    for (int first = 0, i = 0; i < reading->sign_count; i++) {
        if (reading->signs[i].kind == STELE_SIGN_LETTER && !reading->signs[i].word_ends) continue;
        unify_word(reading->signs + first, i + 1 - first);
        first = i + 1;
    }
}

stele_status stele_draft_finish(stele_draft *draft, stele_reading *out)
{
    stele_draft_break(draft, false);
    *out = (stele_reading){.sign_count = (int)draft->signs->len,
                           .line_count = (int)draft->lines->len,
                           .warning_count = (int)draft->warnings->len};
    out->signs = (stele_sign *)g_array_free(draft->signs, false);
    out->lines = (stele_reading_line *)g_array_free(draft->lines, false);
    out->warnings = (char **)g_ptr_array_free(draft->warnings, false);
    number_lines(out);
    unify_words(out);
    if (draft->status || out->sign_count) return draft->status;
    return stele_fail(draft->err, STELE_ERR_INPUT, INPUT, INPUT " has no text to read");
}
