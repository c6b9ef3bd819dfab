#include "engine/text/cursor.h"

#include <glib.h>

#include "engine/text/alphabet.h"

enum { LARGEST_NUMBER = 1000000 };

uint32_t *stele_text_split(const char *text)
{
    GArray *all = g_array_new(true, true, sizeof(uint32_t));
    g_array_set_size(all, 1);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        uint32_t pieces[STELE_MOST_PIECES], character = g_utf8_get_char(at);
        if (stele_among(character, "\v\f\u2028\u2029")) character = '\n';
        if (character == '\t') /* As wide as it takes to set off a margin. */
            g_array_append_vals(all, U"  ", 2);
        else if (g_unichar_type(character) != G_UNICODE_FORMAT)
            g_array_append_vals(all, pieces, stele_character_split(pieces, character));
    }
    return (uint32_t *)g_array_free(all, false);
}

bool stele_among(uint32_t piece, const char *set)
{
    return piece && g_utf8_strchr(set, -1, piece);
}

bool stele_cursor_take(stele_cursor *at, const char *word)
{
    stele_cursor next = *at;
    for (; *word; word = g_utf8_next_char(word))
        if (*next++ != g_utf8_get_char(word)) return false;
    *at = next;
    return true;
}

int stele_cursor_skip(stele_cursor *at, const char *set)
{
    stele_cursor start = *at;
    while (stele_among(**at, set))
        ++*at;
    return (int)(*at - start);
}

static bool is_figure(uint32_t piece)
{
    return piece >= '0' && piece <= '9';
}

static int take_number(stele_cursor *at)
{
    int number = 0;
    for (; is_figure(**at); ++*at)
        number = MIN(10 * number + (int)(**at - '0'), LARGEST_NUMBER);
    return number;
}

int stele_cursor_count(stele_cursor *at)
{
    int least = take_number(at);
    if (!least || !stele_among(**at, "-–/") || !is_figure((*at)[1])) return least;
    ++*at;
    return (least + take_number(at) + 1) / 2;
}
