/* Leiden+, papyri.info's spelling of EpiDoc. Unlike Leiden's, its brackets nest strictly, and its
 * lines begin at their numbers rather than at line feeds. */
#include <string.h>

#include "engine/text/cursor.h"
#include "engine/text/notations.h"

#define SMALL "abcdefghijklmnopqrstuvwxyz"
#define CAPITAL "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SPACES " \n"
#define DIACRITICS "¨`´^῾᾿" /* The scribe's own, in round brackets after their letter. */

enum { DEEPEST = 40 };

typedef enum { PLAIN, PART, LOST, ERASED, ADDED, EDITORS, EXPANSION, NUMBER, LANGUAGE } effect;

typedef struct {
    const char *open, *close;
    effect effect;
} pair;

/* Where one spelling begins another, the longer is first. */
static const pair pairs[] = {
    {"<D=", "=D>", PART},       {"<=", "=>", PLAIN},
    {"<#", "#>", NUMBER},       {"<|", "|>", ADDED},
    {"<_", "_>", ADDED},        {"<", ">", EDITORS},
    {"[", "]", LOST},           {"|_", "_|", LOST},
    {"〚X", "〛", ERASED},      {"〚/", "〛", ERASED},
    {"〚", "〛", ERASED},       {"⟦", "⟧", ERASED},
    {"{", "}", PLAIN},          {"(|", "|)", PLAIN},
    {"(", ")", EXPANSION},      {"\\|", "|/", PLAIN},
    {"|^", "^|", PLAIN},        {"~||", "||~tall", PLAIN},
    {"~|", "|~", LANGUAGE},     {"\\", "/", ADDED},
    {"//", "\\\\", ADDED},      {"||interlin:", "||", ADDED},
    {"||margin:", "||", ADDED}, {"||left:", "||", ADDED},
    {"||right:", "||", ADDED},  {"||top:", "||", ADDED},
    {"||bottom:", "||", ADDED},
};

typedef struct {
    stele_draft *draft;
    stele_cursor text, at;
    stele_cursor end; /* Of the side of an apparatus entry that is being read, or of the text. */
    int depth;
    int first_lost; /* The first sign in the last square brackets. */
    bool expanding; /* Between an abbreviation's outer round brackets. */
} parser;

static bool holds(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

bool stele_leiden_plus_detect(const char *text)
{
    if (holds(text, "<[SD]=\\.|<=\\s*+\\d|<#[^#\\n]*+#>|\\|(reg|corr|subst|alt|ed)\\|"))
        return true;
    /* Failing its markup: every line numbered, and its own gaps, hyphens or expansions. */
    return !holds(text, "^\\h*+(?!\\d\\S*\\.-?\\s)\\S") &&
           holds(text, "\\[\\.\\?]|^\\h*+\\d++\\.- |\\(\\||lost\\.\\S{1,8}lin|"
                       "\\s\\([^()\\s]++\\([^()?]++\\)[^()\\s]*+\\)");
}

static void fail_at(parser *p, stele_cursor at, const char *spelling, const char *fault)
{
    p->draft->source_line = 1;
    for (stele_cursor each = p->text; each < at; each++)
        p->draft->source_line += *each == '\n';
    stele_draft_fail(p->draft, "'%s' %s", spelling, fault);
}

static bool is_next(stele_cursor at, const char *word)
{
    return stele_cursor_take(&at, word);
}

/* Passes all up to and including `close`, for markup with nothing of the object's inside. */
static bool take_opaque(parser *p, const char *open, const char *close)
{
    stele_cursor start = p->at;
    if (!stele_cursor_take(&p->at, open)) return false;
    while (p->at < p->end && !is_next(p->at, close))
        p->at++;
    if (!stele_cursor_take(&p->at, close)) fail_at(p, start, open, "is not closed");
    return true;
}

/* `3. `, `4.- `, `34/35,ms. ` or `(5, perp)`. */
static bool take_line_number(parser *p)
{
    stele_cursor at = p->at;
    bool enclosed = stele_cursor_take(&at, "(");
    stele_cursor start = at;
    if (!stele_among(*at, STELE_FIGURES) || stele_among(at[-1], STELE_FIGURES SMALL)) return false;
    stele_cursor_skip(&at, STELE_FIGURES SMALL CAPITAL "/,");
    stele_cursor end = at - (at[-1] == ',');
    bool joined = stele_cursor_take(&at, ".-");
    if (enclosed) {
        stele_cursor_skip(&at, SMALL ", -");
        if (!stele_cursor_take(&at, ")")) return false;
    } else if (!joined && !(stele_cursor_take(&at, ".") && stele_among(*at, SPACES))) {
        return false;
    }
    char *number = g_ucs4_to_utf8(start, end - start, NULL, NULL, NULL);
    stele_draft_break(p->draft, joined);
    stele_draft_number(p->draft, number);
    g_free(number);
    p->at = at;
    return true;
}

/* `.3`, `.?`, `ca.5`, `.2-4`, `vac.3`, `vestig`, `lost.ca.2lin` and their kin. */
static bool take_stretch(parser *p)
{
    stele_cursor at = p->at;
    bool vestiges = stele_cursor_take(&at, "vestig");
    stele_sign_kind kind = stele_cursor_take(&at, "vac")    ? STELE_SIGN_VACAT
                           : stele_cursor_take(&at, "lost") ? STELE_SIGN_GAP
                                                            : STELE_SIGN_ILLEGIBLE;
    bool dotted = stele_cursor_take(&at, ".");
    if (stele_cursor_take(&at, "ca.")) {
        stele_cursor_skip(&at, " ");
        dotted = true;
    }
    int extent = dotted ? stele_cursor_count(&at) : 0;
    bool counted = extent || (dotted && stele_cursor_take(&at, "?"));
    if (!counted && !(vestiges && !stele_letter_fold(*at))) return false;
    stele_cursor_take(&at, "char");
    if (stele_cursor_take(&at, "lin"))
        stele_draft_add_lines(p->draft, kind);
    else
        stele_draft_add(p->draft, kind, extent);
    p->at = at;
    return true;
}

/* `(Lang: Demotic 2 lines)` and the like: writing that the edition leaves out. */
static bool take_untranscribed(parser *p)
{
    stele_cursor at = p->at;
    if (!stele_cursor_take(&at, "(") || !stele_cursor_skip(&at, CAPITAL SMALL) ||
        !is_next(at, ": "))
        return false;
    take_opaque(p, "(", ")");
    if (p->at[-2] == '?') stele_cursor_take(&p->at, ")");
    stele_draft_add(p->draft, STELE_SIGN_ILLEGIBLE, 0);
    return true;
}

static bool is_diacritic(stele_cursor at)
{
    if (!stele_cursor_take(&at, "(")) return false;
    stele_cursor_skip(&at, " ");
    return stele_among(*at, DIACRITICS);
}

/* The space before a letter with a diacritic is markup, and ends no word. */
static bool take_diacritic(parser *p)
{
    if (is_diacritic(p->at)) return take_opaque(p, "(", ")");
    if (p->at[0] != ' ' || !stele_letter_fold(p->at[1])) return false;
    stele_cursor after = p->at + 2;
    while (g_unichar_ismark(*after))
        after++;
    return is_diacritic(after) && stele_cursor_take(&p->at, " ");
}

/* Markup that holds none of the object's letters. */
static bool take_aside(parser *p)
{
    if (stele_cursor_take(&p->at, "(?)")) {
        stele_draft_doubt(p->draft, p->first_lost);
    } else if (take_opaque(p, "*", "*")) {
        stele_draft_add(p->draft, STELE_SIGN_SYMBOL, 0);
    } else if (stele_cursor_take(&p->at, "<S=.") || stele_cursor_take(&p->at, "$") ||
               stele_cursor_take(&p->at, "#")) {
        stele_cursor_skip(&p->at,
                          SMALL CAPITAL STELE_FIGURES "-"); /* A language, hand or figure. */
    } else {
        return take_opaque(p, "/*", "*/") || stele_cursor_take(&p->at, ">--");
    }
    return true;
}

static bool read_until(parser *p, const char *close, bool annotated);

/* In `(a(b))` the outer brackets only mark the word, and the inner ones are the editor's. */
static bool has_inner_brackets(stele_cursor at)
{
    while (*at && *at != ')' && !(*at == '(' && !is_next(at, "(?)")))
        at += *at == '(' ? strlen("(?)") : 1;
    return *at == '(';
}

static void enter(parser *p, effect effect)
{
    stele_draft *draft = p->draft;
    if (effect == PART) {
        stele_draft_divide(draft);
        while (p->at < p->end && !stele_among(*p->at, "<" SPACES))
            p->at++;
    }
    if (effect == LOST) p->first_lost = stele_draft_count(draft);
    draft->style.lost |= effect == LOST;
    draft->style.erased |= effect == ERASED;
    draft->style.off_line |= effect == ADDED;
    draft->muted |=
        effect == EDITORS || (effect == EXPANSION && (p->expanding || !has_inner_brackets(p->at)));
    p->expanding |= effect == EXPANSION;
}

static bool take_pair(parser *p)
{
    stele_draft *draft = p->draft;
    stele_cursor start = p->at;
    const pair *found = pairs;
    while (!stele_cursor_take(&p->at, found->open))
        if (++found == pairs + G_N_ELEMENTS(pairs)) return false;
    stele_sign style = draft->style;
    bool muted = draft->muted, expanding = p->expanding;
    int first = stele_draft_count(draft);
    enter(p, found->effect);
    if (!read_until(p, found->close, found->effect == NUMBER))
        fail_at(p, start, found->open, "is not closed");
    /* A word that is expanded whole was written as a symbol. */
    if (found->effect == EXPANSION && start[1] == '(' && stele_draft_count(draft) == first)
        stele_draft_add(draft, STELE_SIGN_SYMBOL, 0);
    if (found->effect == LANGUAGE) stele_cursor_skip(&p->at, SMALL CAPITAL "-");
    draft->style = style;
    draft->muted = muted;
    p->expanding = expanding;
    return true;
}

/* `<:first|tag|second:>` */
typedef struct {
    stele_cursor first_end, second, second_end;
    bool object_is_second;
} entry;

static void find_tag(entry *found, stele_cursor bar)
{
    static const char *const tags[] = {"reg", "corr", "orth", "subst", "alt", "ed", "BL", "SoSOL"};
    enum { EDITORS_FIRST = 3 };
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++) {
        stele_cursor at = bar;
        stele_cursor_take(&at, "|");
        stele_cursor_take(&at, "|");
        if (!stele_cursor_take(&at, tags[i]) || !stele_among(*at, ":|")) continue;
        while (*at && *at != '|')
            at++;
        stele_cursor_take(&at, "|");
        if (bar[1] == '|') stele_cursor_take(&at, "|");
        *found = (entry){.first_end = bar, .second = at, .object_is_second = i < EDITORS_FIRST};
        return;
    }
}

static bool split_entry(entry *found, const parser *p)
{
    *found = (entry){0};
    int depth = 0;
    for (stele_cursor at = p->at; at < p->end; at++) {
        if (!depth && !found->second && *at == '|') find_tag(found, at);
        depth += is_next(at, "<:") - is_next(at, ":>");
        if (depth >= 0) continue;
        found->second_end = at;
        return found->second && found->second <= at;
    }
    return false;
}

static void read_side(const parser *p, stele_draft *draft, stele_cursor start, stele_cursor end)
{
    parser side = *p;
    side.draft = draft, side.at = start, side.end = end;
    read_until(&side, NULL, true);
}

static bool take_entry(parser *p)
{
    if (!stele_cursor_take(&p->at, "<:")) return false;
    entry found;
    if (!split_entry(&found, p)) {
        fail_at(p, p->at, "<:", "needs a tag such as '|reg|', and then ':>'");
        return true;
    }
    int first = stele_draft_count(p->draft);
    stele_draft rival;
    stele_draft_begin_rival(&rival, p->draft);
    read_side(p, found.object_is_second ? &rival : p->draft, p->at, found.first_end);
    read_side(p, found.object_is_second ? p->draft : &rival, found.second, found.second_end);
    stele_draft_end_rival(&rival, p->draft, first);
    p->at = found.second_end + strlen(":>");
    return true;
}

/* Reads up to and past `close`, or to the end if that is NULL; false if it never comes. Where
 * `annotated`, an = leads to a value or a citation. */
static bool read_until(parser *p, const char *close, bool annotated)
{
    if (++p->depth > DEEPEST) fail_at(p, p->at, close ? close : ":>", "is nested too deeply");
    bool closed = false, annotation = false;
    while (p->at < p->end && !p->draft->status) {
        if ((closed = close && stele_cursor_take(&p->at, close))) break;
        annotation |= annotated && *p->at == '=';
        if (annotation) {
            p->at++;
        } else if (take_line_number(p) || take_stretch(p) || take_diacritic(p) ||
                   take_untranscribed(p) || take_aside(p) || take_entry(p) || take_pair(p)) {
            continue;
        } else if (stele_among(*p->at, "])}>〛⟧")) {
            char spelling[STELE_LETTER_SIZE];
            /* Past a block's own end, the fault is the bracket that was left open in it. */
            if (p->at[-1] == '=' && close) break;
            fail_at(p, p->at, stele_letter_text(spelling, *p->at), "closes nothing");
        } else {
            stele_draft_write(p->draft, *p->at++);
        }
    }
    p->depth--;
    return closed;
}

void stele_leiden_plus_parse(stele_draft *draft, const char *text)
{
    uint32_t *pieces = stele_text_split(text);
    parser p = {.draft = draft, .text = pieces + 1, .at = pieces + 1, .end = pieces + 1};
    while (*p.end)
        p.end++;
    read_until(&p, NULL, false);
    g_free(pieces);
}
