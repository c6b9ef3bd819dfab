/* Leiden as editors type it. Brackets of different kinds may overlap, as in `[Au]g(ust[i)]`, so
 * each kind is a state of its own rather than a level of a tree. */
#include "engine/text/notations.h"
#include "engine/text/stretch.h"

typedef enum {
    ERASED,
    LOST,
    ELSEWHERE,
    RECUT,
    EXPANDED,
    OMITTED,
    SURPLUS,
    CORRECTED,
    ADDED,
    KINDS
} kind;

/* Where one spelling begins another, the longer is first. */
static const struct {
    kind kind;
    const char *open, *close;
} brackets[] = {
    {ERASED, "[[", "]]"},  {ERASED, "〚", "〛"},  {ERASED, "⟦", "⟧"},  {LOST, "[", "]"},
    {ELSEWHERE, "⌊", "⌋"}, {ELSEWHERE, "⸤", "⸥"}, {RECUT, "<<", ">>"}, {RECUT, "⟪", "⟫"},
    {RECUT, "《", "》"},   {EXPANDED, "(", ")"},  {OMITTED, "<", ">"}, {OMITTED, "⟨", "⟩"},
    {OMITTED, "〈", "〉"}, {OMITTED, "‹", "›"},   {SURPLUS, "{", "}"}, {CORRECTED, "⌜", "⌝"},
    {CORRECTED, "⸢", "⸣"}, {CORRECTED, "⌈", "⌉"}, {ADDED, "\\", "/"},  {ADDED, "⸌", "⸍"},
};

typedef struct {
    int depth;
    int line;        /* Of the file, where it was opened. */
    stele_cursor at; /* And the place. */
    const char *spelling;
} bracket;

typedef struct {
    stele_draft *draft;
    stele_cursor at;
    bracket open[KINDS];
    int first_lost;            /* The first sign in the last square brackets. */
    bool emended;              /* Past the = of <e=F>, where the object's own letters follow. */
    bool hyphen;               /* The line's last word goes on. */
    int barred;                /* The first line of the file that a bar divides, or 0. */
    int first_line, last_line; /* Of the file, that have letters. */
} parser;

static void apply_brackets(parser *p)
{
    stele_draft *draft = p->draft;
    draft->style.lost = p->open[LOST].depth || p->open[ELSEWHERE].depth;
    draft->style.erased = p->open[ERASED].depth;
    draft->style.off_line = p->open[ADDED].depth;
    draft->muted = p->open[EXPANDED].depth || (p->open[OMITTED].depth && !p->emended);
}

static bool ends_line(uint32_t piece)
{
    return !piece || stele_among(piece, "\n|/");
}

static void fail_unclosed(parser *p, const bracket *open)
{
    p->draft->source_line = open->line;
    stele_draft_fail(p->draft, "'%s' is not closed", open->spelling);
}

/* Whether a square bracket at a line's end stands for the broken edge, and has no partner. */
static bool opens_on_edge(stele_cursor at)
{
    stele_stretch stretch;
    stele_cursor_skip(&at, " ");
    stele_stretch_take(&stretch, &at);
    stele_cursor_skip(&at, " ");
    if (!ends_line(*at)) return false;
    bool letters = false;
    for (; *at && !stele_among(*at, "[]"); at++)
        letters |= stele_letter_fold(*at) != 0;
    return *at != ']' || !letters;
}

/* The same at a line's start. */
static bool closes_on_edge(const stele_draft *draft)
{
    const stele_sign *signs = (const stele_sign *)draft->signs->data;
    if (!draft->line.count) return true;
    stele_sign_kind first = signs[draft->line.first].kind;
    return draft->line.count == 1 && (first == STELE_SIGN_GAP || first == STELE_SIGN_ILLEGIBLE);
}

static void open_bracket(parser *p, kind kind, const char *spelling)
{
    bracket *open = &p->open[kind];
    if (open->depth && kind != EXPANDED) fail_unclosed(p, open);
    if (kind == LOST && opens_on_edge(p->at)) {
        stele_draft_add(p->draft, STELE_SIGN_GAP, 0);
        stele_cursor_skip(&p->at, " ." STELE_DASHES);
        return;
    }
    if (!open->depth++) *open = (bracket){1, p->draft->source_line, p->at, spelling};
    if (kind == LOST) p->first_lost = stele_draft_count(p->draft);
}

static void close_bracket(parser *p, kind kind, const char *spelling)
{
    bracket *open = &p->open[kind];
    if (!open->depth) {
        if (kind == LOST && closes_on_edge(p->draft))
            stele_draft_add(p->draft, STELE_SIGN_GAP, 0);
        else
            stele_draft_fail(p->draft, "'%s' closes nothing", spelling);
        return;
    }
    stele_cursor inside = open->at;
    stele_cursor_skip(&inside, " ?");
    if (kind == LOST && inside + 1 == p->at) stele_draft_add(p->draft, STELE_SIGN_GAP, 0);
    if (kind == OMITTED) p->emended = false;
    open->depth--;
}

/* In `]]]` and `>>>`, a single bracket closes first if it was opened last. */
static bool may_close(const parser *p, kind kind)
{
    if (kind == ADDED) return p->open[ADDED].depth;
    if (kind != ERASED && kind != RECUT) return true;
    const bracket *single = &p->open[kind == ERASED ? LOST : OMITTED];
    return !single->depth || !stele_among(*p->at, "]>") ||
           (p->open[kind].depth && p->open[kind].at > single->at);
}

static bool take_bracket(parser *p)
{
    for (size_t i = 0; i < G_N_ELEMENTS(brackets); i++) {
        if (stele_cursor_take(&p->at, brackets[i].open))
            open_bracket(p, brackets[i].kind, brackets[i].open);
        else if (may_close(p, brackets[i].kind) && stele_cursor_take(&p->at, brackets[i].close))
            close_bracket(p, brackets[i].kind, brackets[i].close);
        else
            continue;
        apply_brackets(p);
        return true;
    }
    return false;
}

/* `5`, `5.`, `(5)`, `5a` or `11.39`. */
static void take_line_number(parser *p)
{
    stele_cursor at = p->at;
    stele_cursor_skip(&at, " ");
    bool enclosed = stele_cursor_take(&at, "(");
    stele_cursor start = at;
    if (!stele_cursor_skip(&at, STELE_FIGURES)) return;
    while (stele_among(at[0], ".,") && stele_among(at[1], STELE_FIGURES)) {
        at++;
        stele_cursor_skip(&at, STELE_FIGURES);
    }
    if (stele_among(at[0], "abcdef") && stele_among(at[1], " .)")) at++;
    char *number = g_ucs4_to_utf8(start, at - start, NULL, NULL, NULL);
    if (stele_cursor_take(&at, ")") || !enclosed) {
        stele_draft_number(p->draft, number);
        p->at = at + (stele_among(at[0], ".:") && at[1] != '.');
    }
    g_free(number);
}

/* A number in the right margin. */
static bool take_last_number(parser *p)
{
    stele_cursor at = p->at;
    if (at[-1] != ' ' || at[-2] != ' ' || !stele_cursor_skip(&at, STELE_FIGURES)) return false;
    stele_cursor_skip(&at, " ");
    if (*at && *at != '\n') return false;
    take_line_number(p);
    return true;
}

static bool take_break(parser *p)
{
    stele_draft *draft = p->draft;
    stele_cursor start = p->at;
    if (stele_cursor_take(&p->at, "\n")) {
        draft->source_line++;
    } else if (!stele_cursor_skip(&p->at, "|") && !stele_cursor_skip(&p->at, "/")) {
        return false;
    } else if (*start == '/' && p->at - start > 2) {
        stele_draft_add(draft, STELE_SIGN_ILLEGIBLE, (int)(p->at - start));
        return true;
    } else if (*start == '|' && p->at[0] == '(' && stele_letter_fold(p->at[1])) {
        stele_draft_add(draft, STELE_SIGN_SYMBOL, 0); /* As in |(centuria). */
        return true;
    } else {
        p->hyphen |= start[-1] != ' ' && !stele_among(*p->at, " \n");
        stele_cursor next = p->at;
        stele_cursor_skip(&next, " ");
        if (!p->barred && draft->line.count && !ends_line(*next)) p->barred = draft->source_line;
    }
    stele_draft_break(draft, p->hyphen);
    if (*start == '/' && p->at - start == 2) stele_draft_divide(draft);
    p->hyphen = false;
    take_line_number(p);
    return true;
}

static bool take_hyphen(parser *p)
{
    stele_cursor at = p->at;
    if (!stele_among(*at, STELE_DASHES "=¬") || !p->draft->line.count ||
        stele_among(at[-1], " [." STELE_DASHES))
        return false;
    at++;
    stele_cursor_skip(&at, "]〛⟧)>} " STELE_FIGURES);
    if (!ends_line(*at)) return false;
    p->hyphen = true;
    p->at++;
    return true;
}

static bool take_stretch(parser *p)
{
    stele_draft *draft = p->draft;
    stele_cursor at = p->at;
    stele_stretch stretch;
    bool lost = draft->style.lost, after_word = !stele_among(at[-1], " \n[|/〚⟦") && at[-1];
    if (g_unichar_ismark(*at) ||
        (!lost && !draft->style.erased && !stele_among(*at, "." STELE_DASHES)))
        return false;
    /* A full stop, even if a gap follows it. */
    if (at[0] == '.' && after_word && !stele_among(at[1], "." STELE_FIGURES) &&
        !(lost && stele_letter_fold(at[1])))
        return false;
    if (!stele_stretch_take(&stretch, &at)) return false;
    if (!lost && stretch.dashes == 1 && !stretch.dots && !draft->style.erased) return false;
    p->at = at;
    stele_draft_add(draft, stretch.dots ? STELE_SIGN_ILLEGIBLE : STELE_SIGN_GAP, stretch.extent);
    return true;
}

static bool take_symbol(parser *p)
{
    if (!stele_symbol_take(&p->at)) return false;
    stele_draft_add(p->draft, STELE_SIGN_SYMBOL, 0);
    return true;
}

static bool take_vacat(parser *p)
{
    int extent;
    if (!stele_vacat_take(&extent, &p->at, p->draft->script == STELE_SCRIPT_GREEK)) return false;
    stele_draft_add(p->draft, STELE_SIGN_VACAT, extent);
    return true;
}

static void take_character(parser *p)
{
    stele_draft *draft = p->draft;
    uint32_t piece = *p->at++;
    if (stele_letter_fold(piece)) p->last_line = draft->source_line;
    if (!p->first_line) p->first_line = p->last_line;
    if (piece == '=' && p->open[OMITTED].depth) {
        p->emended = true;
        apply_brackets(p);
    } else if (piece == '?') {
        if (!draft->muted || p->at[-2] == '(') stele_draft_doubt(draft, p->first_lost);
    } else if (piece == '+' || (p->open[CORRECTED].depth && stele_letter_fold(piece))) {
        stele_draft_add(draft, STELE_SIGN_ILLEGIBLE, stele_cursor_take(&p->at, "?") ? 0 : 1);
    } else if (!p->open[CORRECTED].depth) {
        stele_draft_write(draft, piece);
    }
}

static void skip_title(parser *p)
{
    stele_cursor at = p->at;
    int blank_lines = 0;
    for (; stele_among(*at, " \n"); at++)
        blank_lines += *at == '\n';
    if (!stele_title_take(&at)) return;
    p->draft->source_line += blank_lines;
    stele_draft_warn(p->draft, "this line is taken for a title, and left out");
    p->at = at;
}

void stele_leiden_parse(stele_draft *draft, const char *text)
{
    uint32_t *pieces = stele_text_split(text);
    parser p = {.draft = draft, .at = pieces + 1};
    skip_title(&p);
    take_line_number(&p);
    while (*p.at && !draft->status)
        if (!take_vacat(&p) && !take_symbol(&p) && !take_bracket(&p) && !take_break(&p) &&
            !take_hyphen(&p) && !take_last_number(&p) && !take_stretch(&p))
            take_character(&p);
    for (int i = 0; i < KINDS; i++)
        if (p.open[i].depth) fail_unclosed(&p, &p.open[i]);
    draft->source_line = p.barred;
    if (p.barred && p.first_line != p.last_line)
        stele_draft_warn(draft, "both bars and the file's own line ends are read as line breaks; "
                                "use only one of the two");
    g_free(pieces);
}
