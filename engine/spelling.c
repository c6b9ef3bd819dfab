#include "engine/spelling.h"

#include <string.h>

#include "kernels/integers.h"

enum { LONGEST = 40 };

/* Edits of one character, a swap of neighbours among them. Case does not count. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            int changed = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            cost[i][j] = stele_min(stele_min(cost[i - 1][j], cost[i][j - 1]) + 1,
                                   cost[i - 1][j - 1] + changed);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = stele_min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

void stele_spelling_consider(stele_spelling *spelling, const char *name)
{
    const char *typed = spelling->typed;
    int typed_length = (int)strnlen(typed, LONGEST), length = (int)strnlen(name, LONGEST);
    int distance = edit_distance(typed, typed_length, name, length);
    bool close = 3 * distance <= stele_max(typed_length, length);
    bool part = typed_length >= 3 && (strstr(name, typed) || strstr(typed, name));
    if ((close || part) && (!spelling->nearest || distance < spelling->distance)) {
        spelling->nearest = name;
        spelling->distance = distance;
    }
}

char *stele_spell_alternatives(const GPtrArray *words)
{
    GString *list = g_string_new(words->pdata[0]);
    for (guint i = 1; i < words->len; i++)
        g_string_append_printf(list, i + 1 < words->len ? ", %s" : " or %s",
                               (const char *)words->pdata[i]);
    return g_string_free(list, FALSE);
}
