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
