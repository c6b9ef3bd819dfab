#include "engine/text/draft.h"

#include <string.h>
#include <utf8proc.h>

#include "engine/text/finishing.h"

enum { MOST_WARNINGS = 20 };
enum { CIRCUMFLEX = 0x302, UNDERLINE = 0x332, TIE = 0x361 };

#define INPUT "transcription"

void stele_draft_begin(stele_draft *draft, stele_error *err)
{
    *draft = (stele_draft){.source_line = 1,
                           .signs = g_array_new(false, false, sizeof(stele_sign)),
                           .lines = g_array_new(false, false, sizeof(stele_reading_line)),
                           .warnings = g_ptr_array_new(),
                           .err = err};
}

static void take_contents(stele_draft *draft, stele_reading *out)
{
    *out = (stele_reading){.sign_count = (int)draft->signs->len,
                           .line_count = (int)draft->lines->len,
                           .warning_count = (int)draft->warnings->len};
    out->signs = (stele_sign *)g_array_free(draft->signs, false);
    out->lines = (stele_reading_line *)g_array_free(draft->lines, false);
    out->warnings = (char **)g_ptr_array_free(draft->warnings, false);
}

static stele_sign *sign_at(const stele_draft *draft, int index)
{
    return &g_array_index(draft->signs, stele_sign, index);
}

/* NULL at the start of a line. */
static stele_sign *last_sign(const stele_draft *draft)
{
    return draft->line.count ? sign_at(draft, draft->line.first + draft->line.count - 1) : NULL;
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
    if (kind == STELE_SIGN_ILLEGIBLE && sign.lost) kind = STELE_SIGN_GAP;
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

void stele_draft_add_lines(stele_draft *draft, stele_sign_kind kind)
{
    if (draft->muted) return;
    stele_draft_break(draft, false);
    stele_draft_add(draft, kind, 0);
    stele_draft_break(draft, false);
}

int stele_draft_count(const stele_draft *draft)
{
    return (int)draft->signs->len;
}

static void write_mark(stele_draft *draft, uint32_t mark)
{
    stele_sign *last = last_sign(draft);
    if (!last || !draft->after_letter) {
        /* Papyrologists print an unread letter as a dot under nothing. */
        if (mark == STELE_UNDERDOT) stele_draft_add(draft, STELE_SIGN_ILLEGIBLE, 1);
        return;
    }
    last->unclear |= mark == STELE_UNDERDOT;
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
    draft->line = (stele_reading_line){.part = draft->line.part,
                                       .first = draft->line.first + draft->line.count};
    draft->after_letter = false;
}

void stele_draft_number(stele_draft *draft, const char *number)
{
    bool is_one = !strcmp(number, "1");
    if (is_one && draft->has_line_one && !draft->line.count) stele_draft_divide(draft);
    draft->has_line_one |= is_one;
    char *kept = draft->line.number;
    g_strlcpy(kept, number, sizeof draft->line.number);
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
    draft->has_line_one = false;
}

void stele_draft_doubt(stele_draft *draft, int first)
{
    for (int i = stele_draft_count(draft) - 1; i >= first; i--) {
        stele_sign *sign = sign_at(draft, i);
        if (!sign->lost || sign->doubtful) break;
        sign->doubtful = sign->kind == STELE_SIGN_LETTER || sign->kind == STELE_SIGN_SYMBOL;
    }
}

void stele_draft_join(stele_draft *draft, int first)
{
    for (int i = MAX(first, draft->line.first); i + 1 < stele_draft_count(draft); i++)
        sign_at(draft, i)->ligatured = true;
}

void stele_draft_begin_rival(stele_draft *rival, const stele_draft *draft)
{
    stele_draft_begin(rival, draft->err);
    rival->status = draft->status;
    rival->source_line = draft->source_line;
    /* This stands for the line so far, so that a break before the first letter counts too. */
    stele_draft_add(rival, STELE_SIGN_SYMBOL, 0);
}

/* Ends the line before `sign`, and leaves the rest in the next. */
static void break_before(stele_draft *draft, int sign, bool joined)
{
    int rest = MAX(stele_draft_count(draft) - sign, 0);
    draft->line.count -= rest;
    stele_draft_break(draft, joined);
    draft->line.count = rest;
}

void stele_draft_end_rival(stele_draft *rival, stele_draft *draft, int first)
{
    if (!draft->status) draft->status = rival->status;
    const stele_reading_line *lines = (const stele_reading_line *)rival->lines->data;
    bool unbroken = draft->line.first < first ||
                    (draft->line.first == first && rival->lines->len && lines[0].count > 1);
    for (guint i = 0; unbroken && i < rival->lines->len; i++) {
        const stele_reading_line *next = i + 1 < rival->lines->len ? &lines[i + 1] : &rival->line;
        break_before(draft, first + next->first - 1, !sign_at(rival, next->first - 1)->word_ends);
        stele_draft_number(draft, next->number);
    }
    stele_reading unused;
    take_contents(rival, &unused);
    stele_reading_release(&unused);
}

static char *describe(const stele_draft *draft, const char *format, va_list arguments)
{
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    g_autofree char *whole = g_strdup_printf(INPUT ", line %d: %.250s", draft->source_line, cause);
    return g_utf8_make_valid(whole, -1);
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
    g_autofree char *detail = describe(draft, format, arguments);
    va_end(arguments);
    draft->status = stele_fail(draft->err, STELE_ERR_INPUT, INPUT, "%s", detail);
}

stele_status stele_draft_finish(stele_draft *draft, stele_reading *out)
{
    stele_draft_break(draft, false);
    take_contents(draft, out);
    stele_reading_number_lines(out);
    stele_reading_unify_words(out);
    if (draft->status || out->sign_count) return draft->status;
    return stele_fail(draft->err, STELE_ERR_INPUT, INPUT, INPUT " has no text to read");
}
