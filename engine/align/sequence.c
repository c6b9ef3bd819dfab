#include "engine/align/sequence.h"

#include <glib.h>
#include <math.h>

#include "engine/image/boxes.h"
#include "engine/quantile.h"

/* How far a step may reach: over boxes that the edition lacks, and over letters with no box. */
enum { MOST_BOXES = 4, MOST_SIGNS = 48 };

/* A box and a sign of the same letter, and the best chain of such pairs that ends with them. */
typedef struct {
    int label, sign, before;
    float score;
} pair;

typedef struct {
    stele_row row;
    const stele_sign *signs;
    float pitch, gap; /* From one box to the next, and between them. */
} comparison;

static void measure(comparison *s)
{
    float *values = g_new(float, s->row.count);
    for (int i = 0; i < s->row.count; i++)
        values[i] = s->row.labels[i].box.width;
    float width = stele_median(values, s->row.count, 1);
    int count = 0;
    for (int i = 1; i < s->row.count; i++) {
        int gap = stele_box_gap(s->row.labels[i - 1].box, s->row.labels[i].box);
        if (gap < width) values[count++] = gap;
    }
    s->gap = stele_median(values, count, 0);
    s->pitch = fmaxf(width + s->gap, width / 2);
    g_free(values);
}

/* What it costs to go from one pair straight to a later one. */
static float step_cost(const comparison *s, const pair *from, const pair *to)
{
    float letters = 0;
    bool open = false;
    for (const stele_sign *sign = s->signs + from->sign + 1; sign < s->signs + to->sign; sign++) {
        if (sign->kind == STELE_SIGN_LETTER)
            letters += !sign->off_line;
        else if (sign->kind == STELE_SIGN_SYMBOL)
            letters += 0.5F;
        else if (sign->extent)
            letters += sign->extent;
        else
            open = true;
    }
    int gap = stele_box_gap(s->row.labels[from->label].box, s->row.labels[to->label].box);
    float spare = (gap - s->gap) / s->pitch - letters;
    float surprise = open && spare > 0 ? 0 : fabsf(spare) / sqrtf(1 + letters);
    /* Spare room may be a vacat, whereas letters without room are a different text. */
    float cost = spare > 0 ? fminf(0.5F * surprise, letters > 0 ? 1.5F : 0.6F) : 0.8F * surprise;
    return cost + 0.8F * (to->label - from->label - 1) + (letters > 0 ? 0.1F : 0);
}

/* The pairs so far are in order of label, then of sign. */
static void extend(pair *latest, const pair *pairs, const int *first_of, const comparison *s)
{
    float own = latest->score;
    for (int label = stele_max(latest->label - MOST_BOXES, 0); label < latest->label; label++) {
        int low = first_of[label], high = first_of[label + 1];
        while (low < high) {
            int middle = (low + high) / 2;
            if (pairs[middle].sign < latest->sign - MOST_SIGNS)
                low = middle + 1;
            else
                high = middle;
        }
        for (int i = low; i < first_of[label + 1] && pairs[i].sign < latest->sign; i++) {
            if (pairs[i].score + own <= latest->score) continue;
            float score = pairs[i].score + own - step_cost(s, &pairs[i], latest);
            if (score > latest->score) latest->score = score, latest->before = i;
        }
    }
}

static stele_agreement trace_back(int *sign_of, const pair *pairs, int count)
{
    if (count == 0) return (stele_agreement){0};
    int best = 0;
    for (int i = 1; i < count; i++)
        if (pairs[i].score > pairs[best].score) best = i;
    stele_agreement agreement = {.score = pairs[best].score};
    int matched = 0;
    for (int i = best; i >= 0; i = pairs[i].before, matched++)
        if (sign_of) sign_of[pairs[i].label] = pairs[i].sign;
    for (int i = 0; i < count; i++)
        if (i != best && pairs[i].label == pairs[best].label &&
            pairs[i].score > agreement.score - 0.3F && matched <= 3)
            agreement.ambiguous = true;
    return agreement;
}

/* A well-preserved letter is seldom one that the editor could not see. */
static float worth_of(const stele_label *label, const stele_sign *sign)
{
    return sign->lost ? 0.85F - 0.35F * label->quality : 1;
}

stele_agreement stele_sequence_match(int *sign_of, stele_row row, const stele_sign *signs,
                                     int sign_count)
{
    comparison s = {.row = row, .signs = signs};
    measure(&s);
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(pair));
    int *first_of = g_new(int, row.count);
    uint32_t *shapes = g_new(uint32_t, sign_count);
    for (int j = 0; j < sign_count; j++)
        shapes[j] =
            signs[j].kind == STELE_SIGN_LETTER ? stele_letter_shape(signs[j].letter) : UINT32_MAX;
    for (int i = 0; i < row.count; i++) {
        if (sign_of) sign_of[i] = -1;
        first_of[i] = (int)pairs->len;
        uint32_t shape = stele_letter_shape(row.labels[i].letter);
        for (int j = 0; j < sign_count; j++) {
            if (shapes[j] != shape) continue;
            pair latest = {i, j, -1, worth_of(&row.labels[i], &signs[j])};
            extend(&latest, (const pair *)pairs->data, first_of, &s);
            g_array_append_val(pairs, latest);
        }
    }
    g_free(shapes);
    g_free(first_of);
    return trace_back(sign_of, (const pair *)pairs->data, (int)pairs->len);
}
