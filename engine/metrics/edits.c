#include "engine/metrics/edits.h"

#include <glib.h>
#include <math.h>

#include "engine/text/alphabet.h"
#include "kernels/integers.h"

enum { MOST_EDITS = 100 }; /* The paper's S. */

static gunichar *letters_of(int *count, const char *text)
{
    gunichar *letters = g_utf8_to_ucs4_fast(text, -1, NULL);
    *count = 0;
    for (const gunichar *each = letters; *each; each++) {
        gunichar letter = stele_letter_fold(*each);
        if (letter) letters[(*count)++] = letter;
    }
    return letters;
}

int stele_edit_distance(const char *first, const char *second)
{
    int rows = 0, columns = 0;
    g_autofree gunichar *a = letters_of(&rows, first), *b = letters_of(&columns, second);
    int *costs = g_new0(int, (size_t)columns + 1);
    for (int j = 0; j <= columns; j++)
        costs[j] = j;
    for (int i = 0; i < rows; i++) {
        int diagonal = costs[0]++;
        for (int j = 0; j < columns; j++) {
            int replaced = diagonal + (a[i] != b[j]);
            diagonal = costs[j + 1];
            costs[j + 1] = stele_min(replaced, 1 + stele_min(costs[j], diagonal));
        }
    }
    int distance = costs[columns];
    g_free(costs);
    return distance;
}

void stele_scores_set_edits(stele_scores *scores, int distance)
{
    scores->values[STELE_LEVENSHTEIN] = distance;
    scores->values[STELE_TRS] = (double)stele_max(MOST_EDITS - distance, 0) / MOST_EDITS;
    scores->values[STELE_LLS] = 1 / (1 + log10(1 + distance));
}
