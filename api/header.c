#include "api/header.h"

#include <glib.h>
#include <string.h>

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* Whether `word` is all that `text` holds before one of `stops`, or its end. */
static bool spells(const char *text, const char *word, const char *stops)
{
    text = skip_blanks(text);
    return g_ascii_strncasecmp(text, word, strlen(word)) == 0 &&
           strchr(stops, *skip_blanks(text + strlen(word)));
}

bool stele_header_is(const char *value, const char *type)
{
    return value && spells(value, type, ";");
}

/* Moves *rest past the value. A backslash escapes only a quote or another backslash, since
 * browsers send file names with theirs unescaped. */
static char *take_value(const char **rest)
{
    const char *next = skip_blanks(*rest);
    if (*next != '"') {
        *rest = next + strcspn(next, ";");
        return g_strchomp(g_strndup(next, (size_t)(*rest - next)));
    }
    GString *value = g_string_new(NULL);
    for (next++; *next && *next != '"'; next++) {
        if (*next == '\\' && (next[1] == '"' || next[1] == '\\')) next++;
        g_string_append_c(value, *next);
    }
    *rest = next;
    return g_string_free(value, FALSE);
}

char *stele_header_parameter(const char *value, const char *name)
{
    for (const char *rest = strchr(value, ';'); rest; rest = strchr(rest, ';')) {
        rest++;
        bool wanted = spells(rest, name, "=");
        rest += strcspn(rest, "=;");
        if (*rest != '=') continue;
        rest++;
        char *found = take_value(&rest);
        if (wanted) return found;
        g_free(found);
    }
    return NULL;
}

uint64_t stele_header_wait(const char *prefer)
{
    if (!prefer) return 0;
    g_autofree char *list = g_strdelimit(g_strconcat(";", prefer, NULL), ",", ';');
    g_autofree char *seconds = stele_header_parameter(list, "wait");
    return seconds && g_ascii_isdigit(*seconds) ? g_ascii_strtoull(seconds, NULL, 10) : 0;
}

bool stele_header_has_tag(const char *list, const char *tag)
{
    return list && (spells(list, "*", "") || strstr(list, tag));
}

/* Moves *rest past the digits; false if there are none. Too many give the largest number. */
static bool take_number(const char **rest, uint64_t *number)
{
    if (!g_ascii_isdigit(**rest)) return false;
    *number = g_ascii_strtoull(*rest, (char **)rest, 10);
    return true;
}

stele_range stele_header_range(const char *range, uint64_t size)
{
    const stele_range whole = {STELE_RANGE_WHOLE, 0, size};
    if (!range || !spells(range, "bytes", "=") || !strchr(range, '=')) return whole;
    const char *rest = skip_blanks(strchr(range, '=') + 1);
    uint64_t first = 0, last = UINT64_MAX;
    bool has_first = take_number(&rest, &first);
    if (*rest++ != '-') return whole;
    bool has_last = take_number(&rest, &last);
    if (*skip_blanks(rest) || (!has_first && !has_last) || last < first) return whole;
    if (!has_first) {
        first = size - MIN(last, size);
        last = UINT64_MAX;
    }
    if (first >= size) return (stele_range){.kind = STELE_RANGE_OUTSIDE};
    return (stele_range){STELE_RANGE_PART, first, MIN(last, size - 1) - first + 1};
}
