#include "engine/text/stretch.h"

#include <glib.h>

#include "engine/text/alphabet.h"

static bool in_word(uint32_t piece)
{
    return stele_letter_fold(piece) || g_unichar_ismark(piece);
}

/* `c. 5`, `ca.5-7` or `±5`; -1 for `ca.?`, and 0 if there is none. */
static int take_estimate(stele_cursor *at)
{
    stele_cursor next = *at;
    if (in_word(next[-1]) ||
        !(stele_cursor_take(&next, "circa") || stele_cursor_take(&next, "ca") ||
          stele_cursor_take(&next, "c") || stele_cursor_take(&next, "±")))
        return 0;
    stele_cursor_skip(&next, ". ");
    int count = next[-1] == '.' && stele_cursor_take(&next, "?") ? -1 : stele_cursor_count(&next);
    if (count) *at = next;
    return count;
}

bool stele_stretch_take(stele_stretch *out, stele_cursor *at)
{
    stele_cursor next = *at, start = *at;
    int estimate = 0, number = 0, found = 0;
    *out = (stele_stretch){0};
    do {
        if (stele_cursor_take(&next, ".") || *next == STELE_UNDERDOT) {
            out->dots++;
            next += *next == STELE_UNDERDOT;
        } else if (stele_among(*next, STELE_DASHES)) {
            out->dashes++;
            next++;
        } else if ((found = take_estimate(&next))) {
            estimate = found;
        } else if ((found = stele_cursor_count(&next))) {
            number = found;
        } else {
            break;
        }
        *at = next;
        stele_cursor_skip(&next, " ");
    } while (*next);
    /* A bare number says nothing sure: databases print [3] for a gap of any length. */
    if (estimate)
        out->extent = MAX(estimate, 0);
    else if (out->dots || out->dashes)
        out->extent = number ? number : out->dashes ? 0 : out->dots;
    return *at != start;
}

/* `0.05 m`, `c. 4-5 cm` or `12 mm`: a length, which says nothing of how many letters. */
static bool take_length(stele_cursor *at)
{
    stele_cursor next = *at;
    if (stele_cursor_take(&next, "ca") || stele_cursor_take(&next, "c"))
        stele_cursor_skip(&next, ". ");
    if (!stele_cursor_skip(&next, STELE_FIGURES)) return false;
    /* After a whole number, m is more likely the writing, as in `vac. 3 m(erenti)`. */
    bool fraction = stele_among(next[0], ".,") && g_unichar_isdigit(next[1]);
    while (stele_among(next[0], ".," STELE_DASHES) && g_unichar_isdigit(next[1])) {
        next++;
        stele_cursor_skip(&next, STELE_FIGURES);
    }
    stele_cursor figures_end = next;
    stele_cursor_skip(&next, " ");
    bool unit = stele_cursor_take(&next, "cm") || stele_cursor_take(&next, "mm") ||
                (fraction && stele_cursor_take(&next, "m"));
    if (unit && !in_word(*next) && !stele_among(*next, "(["))
        *at = next + (*next == '.' && next[1] != '.');
    else if (fraction)
        *at = figures_end;
    else
        return false;
    return true;
}

bool stele_vacat_take(int *extent, stele_cursor *at, bool in_greek)
{
    stele_cursor next = *at;
    bool enclosed = stele_cursor_take(&next, "(");
    if (!enclosed && (in_word(next[-1]) || stele_among(next[-1], ")"))) return false;
    *extent = 0;
    if (!stele_cursor_take(&next, "vacat") && !stele_cursor_take(&next, "Vacat") &&
        !stele_cursor_take(&next, "VACAT") && !stele_cursor_take(&next, "uacat") &&
        !stele_cursor_take(&next, "vac")) {
        *extent = in_greek ? stele_cursor_skip(&next, "v") : 0;
        if (!*extent) return false;
    }
    /* Not the start of a Latin word such as vac[uus] or vac(ans). */
    if (in_word(*next) || stele_among(*next, "([") || (*next == ']' && in_word(next[1])))
        return false;
    stele_cursor_take(&next, ".");
    stele_cursor after = next;
    stele_cursor_skip(&after, " ");
    int count = take_length(&after) ? -1 : take_estimate(&after);
    if (!count) count = stele_cursor_count(&after);
    if (count) {
        *extent = MAX(count, 0);
        next = after;
    }
    if (enclosed && !stele_cursor_take(&next, ")")) return false;
    *at = next;
    return true;
}

/* Whether a number begins here that follows a word, as in `IRT 441` and `A101`. Two spaces would
 * set off one in the margin. */
static bool is_citation(stele_cursor at)
{
    if (!g_unichar_isdigit(*at)) return false;
    return at[-1] == ' ' ? at[-2] != ' ' : g_unichar_isupper(at[-1]);
}

bool stele_title_take(stele_cursor *at)
{
    stele_cursor end = *at;
    bool cites = false;
    stele_cursor_skip(&end, " #");
    if (!stele_letter_fold(*end)) return false;
    for (int extent, depth = 0; *end && *end != '\n'; end++) {
        bool in_number = g_unichar_isdigit(end[-1]) && g_unichar_isdigit(end[1]);
        if (stele_among(*end, in_number ? "[]|" : "[]|/") || stele_vacat_take(&extent, &end, true))
            return false;
        depth += (*end == '(') - (*end == ')');
        cites |= !depth && is_citation(end);
    }
    stele_cursor next = end;
    stele_cursor_skip(&next, " \n");
    bool line_one = stele_cursor_take(&next, "1 ") || stele_cursor_take(&next, "1. ");
    if (!*next || !(cites || line_one || end[-1] == ':')) return false;
    *at = end;
    return true;
}

bool stele_symbol_take(stele_cursor *at)
{
    stele_cursor next = *at;
    bool alone = !next[-1] || stele_among(next[-1], " \n");
    if (stele_cursor_take(&next, "((")) {
        while (*next && !stele_among(*next, "()\n"))
            next++;
        if (!stele_cursor_take(&next, "))")) return false;
    } else {
        if (!alone || !stele_cursor_take(&next, "(") ||
            stele_letter_script(stele_letter_fold(*next)) != STELE_SCRIPT_GREEK)
            return false;
        while (in_word(*next))
            next++;
        if (!stele_cursor_take(&next, ")") || !(!*next || stele_among(*next, " \n],.")))
            return false;
    }
    *at = next;
    return true;
}
