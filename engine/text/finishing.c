#include "engine/text/finishing.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "engine/text/alphabet.h"

/* Numbers a line `steps` after `from`, by the last figures there: 11.39 leads to 11.40, and 5a to
 * 6. false if that would come before line 0. */
static bool count_from(stele_reading_line *line, const char *from, int steps)
{
    int end = (int)strlen(from);
    while (end && !g_ascii_isdigit(from[end - 1]))
        end--;
    int start = end;
    while (start && g_ascii_isdigit(from[start - 1]))
        start--;
    long number = (end ? strtol(from + start, NULL, 10) : 0) + steps;
    if (number < 0) return false;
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

void stele_reading_number_lines(stele_reading *reading)
{
    for (int first = 0, end = 1; end <= reading->line_count; end++) {
        if (end < reading->line_count && reading->lines[end].part == reading->lines[first].part)
            continue;
        number_part(reading->lines + first, end - first);
        first = end;
    }
}

/* The script of most of the letters; STELE_SCRIPT_OTHER if neither has more. */
static stele_script main_script(const stele_sign *signs, int count)
{
    int lead = 0;
    for (int i = 0; i < count; i++) {
        stele_script script = stele_letter_script(signs[i].letter);
        lead += (script == STELE_SCRIPT_GREEK) - (script == STELE_SCRIPT_LATIN);
    }
    return lead > 0 ? STELE_SCRIPT_GREEK : lead < 0 ? STELE_SCRIPT_LATIN : STELE_SCRIPT_OTHER;
}

/* Mends a word typed on two keyboards. One that is mostly foreign is meant so, as ΧΡO is. */
static void unify_word(stele_sign *signs, int count, stele_script script)
{
    if (main_script(signs, count) != script) return;
    for (int i = 0; i < count; i++) {
        uint32_t twin = stele_letter_twin(signs[i].letter, script);
        if (twin && stele_letter_script(twin) != script) return;
    }
    for (int i = 0; i < count; i++)
        signs[i].letter = stele_letter_twin(signs[i].letter, script);
}

void stele_reading_unify_words(stele_reading *reading)
{
    stele_script script = main_script(reading->signs, reading->sign_count);
    for (int first = 0, i = 0; i < reading->sign_count; i++) {
        if (reading->signs[i].kind == STELE_SIGN_LETTER && !reading->signs[i].word_ends) continue;
        unify_word(reading->signs + first, i + 1 - first, script);
        first = i + 1;
    }
}
