#include "engine/align/path.h"

#include <math.h>
#include <stdlib.h>

#include "engine/text/alphabet.h"
#include "kernels/vectorised.h"

/* Costs. A clear letter gains about 3. */
static const float BEYOND_COST = 0.4F;   /* A surviving letter falls past an end of the writing. */
static const float OMISSION_COST = 2.0F; /* The object lacks a letter. */
/* The rest are for each column. */
static const float SPACE_COST = 0.08F;
static const float WRITING_COST = 0.5F; /* Times what a letter would have gained there. */
static const float OVERLAP_COST = 0.35F;
static const float SHOWN_COST = 0.1F;   /* A letter in brackets lies on sound surface. */
static const float HIDDEN_COST = 0.05F; /* One without them lies under the damage. */
/* It does, though the editor put the loss's edge beside it. */
static const float BRACKET_COST = 0.25F;
static const float WORST = -0.15F;       /* Damage that nobody masked may have taken any letter. */
static const float WORST_HIDDEN = -0.4F; /* Low enough that squeezing a letter in is felt. */
static const float PIN_GAIN = 10;        /* At its pin, and 1 less for each column away. */

enum { BEGUN = -1, OMITTED = -2 };

/* The best way to have dealt with the signs before one, and be ready for it at a column. */
typedef struct {
    const stele_ribbon *ribbon;
    stele_passage passage;
    stele_plane ready; /* A row for each sign. */
    int *origins;      /* Likewise: where the letter before ended, BEGUN or OMITTED. */
    float *ends;       /* The best for the latest letter to end at each column. */
} trellis;

static bool is_placed(const stele_sign *sign)
{
    return sign->kind == STELE_SIGN_LETTER && !sign->off_line &&
           stele_skeleton_find(sign->letter, 0) < STELE_SKELETONS;
}

bool stele_sign_should_show(const stele_sign *sign)
{
    return is_placed(sign) && !sign->lost && !sign->erased;
}

int stele_passage_showing(stele_passage passage)
{
    int count = 0;
    for (int i = 0; i < passage.count; i++)
        count += stele_sign_should_show(&passage.signs[i]);
    return count;
}

/* The column of a sign's pin, or NaN if it has none on this ribbon. */
static float pinned_column(const trellis *t, int sign)
{
    if (!t->passage.pins || isnan(t->passage.pins[sign].x)) return NAN;
    stele_point at = stele_ribbon_enter(t->ribbon, t->passage.pins[sign]);
    return fabsf(at.y - 0.5F * STELE_RIBBON_ROWS) < 0.5F * STELE_RIBBON_LETTER ? at.x : NAN;
}

/* What the reading says of a letter's place. The mask says what is hidden, but brackets hint. */
typedef struct {
    float worst;                   /* The least gain, for each column that shows. */
    float shown_cost, hidden_cost; /* For each column. */
    float shown_weight;            /* Of what it gains on sound surface. */
    float pin;
} hints;

static hints hints_for(const trellis *t, int index)
{
    const stele_sign *sign = &t->passage.signs[index];
    bool by_bracket =
        (index > 0 && sign[-1].lost) || (index + 1 < t->passage.count && sign[1].lost);
    hints h = {.worst = sign->erased ? WORST / 2 : WORST, .pin = pinned_column(t, index)};
    if (sign->lost) {
        h.shown_cost = SHOWN_COST;
    } else {
        h.shown_weight = 1;
        h.hidden_cost = by_bracket ? BRACKET_COST : HIDDEN_COST;
    }
    return h;
}

static inline float gain_at(hints h, const float *gains, const float *hidden_sums, int left,
                            int advance)
{
    float hidden = hidden_sums[left + advance] - hidden_sums[left], shown = advance - hidden;
    float least = h.worst * shown + WORST_HIDDEN * hidden;
    float gain = gains[left] > least ? gains[left] : least;
    float pull = PIN_GAIN - fabsf(left + 0.5F * advance - h.pin);
    return gain * (hidden + h.shown_weight * shown) * (1.0F / advance) - h.shown_cost * shown -
           h.hidden_cost * hidden + (pull > 0 ? pull : 0);
}

STELE_VECTORISED static void place_letter(const trellis *t, int index)
{
    const stele_ribbon *ribbon = t->ribbon;
    const float *ready = stele_plane_row(&t->ready, index), *hidden = ribbon->hidden.values;
    uint32_t letter = t->passage.signs[index].letter;
    hints h = hints_for(t, index);
    for (int x = 0; x <= ribbon->columns; x++)
        t->ends[x] = -INFINITY;
    for (int i = stele_skeleton_find(letter, 0); i < STELE_SKELETONS;
         i = stele_skeleton_find(letter, i + 1))
        for (int rung = 0; rung < STELE_RIBBON_RUNGS; rung++) {
            int advance = ribbon->advances[i][rung], places = ribbon->columns - advance;
            const float *gains = stele_ribbon_gains(ribbon, i, rung);
            float *ends = t->ends + advance;
#pragma omp simd
            for (int x = 0; x < places; x++) {
                float total = ready[x] + gain_at(h, gains, hidden, x, advance);
                ends[x] = total > ends[x] ? total : ends[x];
            }
        }
}

/* What place_letter chose for the letter that ends at a column. */
static stele_step recall_letter(const trellis *t, int index, int end)
{
    const stele_ribbon *ribbon = t->ribbon;
    uint32_t letter = t->passage.signs[index].letter;
    hints h = hints_for(t, index);
    stele_step best = {0};
    float most = -INFINITY;
    for (int i = stele_skeleton_find(letter, 0); i < STELE_SKELETONS;
         i = stele_skeleton_find(letter, i + 1))
        for (int rung = 0; rung < STELE_RIBBON_RUNGS; rung++) {
            int advance = ribbon->advances[i][rung], left = end - advance;
            if (left < 0) continue;
            const float *gains = stele_ribbon_gains(ribbon, i, rung);
            float total = stele_plane_row(&t->ready, index)[left] +
                          gain_at(h, gains, ribbon->hidden.values, left, advance);
            if (total <= most) continue;
            most = total;
            best =
                (stele_step){left, advance, i, stele_ribbon_rung(ribbon, rung), gains[left], false};
        }
    return best;
}

/* What the reading has between two letters. */
typedef struct {
    float space_cost, writing_cost, overlap_cost;
    int overlap;
} joint;

static bool is_stem(const stele_sign *sign)
{
    return stele_letters_alike(sign->letter, 'I');
}

static joint joint_between(const stele_sign *before, const stele_sign *after)
{
    joint between = {SPACE_COST, WRITING_COST, OVERLAP_COST, 2};
    if (before->word_ends) between.space_cost /= 2;
    /* Or a bare stem would be found again in its neighbour's. */
    if (is_stem(before) || is_stem(after)) between.overlap = 1;
    if (before->ligatured) between = (joint){SPACE_COST, WRITING_COST, 0, STELE_RIBBON_LETTER / 2};
    for (const stele_sign *sign = before + 1; sign < after; sign++) {
        if (sign->off_line) continue;
        between.space_cost = sign->kind == STELE_SIGN_SYMBOL ? SPACE_COST / 4 : 0;
        if (sign->kind != STELE_SIGN_VACAT) between.writing_cost = 0;
    }
    return between;
}

static inline void offer(const trellis *t, size_t at, float total, int origin)
{
    bool better = total > t->ready.values[at];
    t->origins[at] = better ? origin : t->origins[at];
    t->ready.values[at] = better ? total : t->ready.values[at];
}

/* `before` is the letter before, or -1; `begun` is the cost of beginning with this one. */
STELE_VECTORISED static void make_ready(const trellis *t, int index, int before, float begun)
{
    const stele_ribbon *ribbon = t->ribbon;
    int count = t->ready.width;
    size_t row = (size_t)index * count;
    for (int x = 0; x < count; x++) {
        t->ready.values[row + x] = begun;
        t->origins[row + x] = BEGUN;
    }
    if (before < 0) return;

    joint between = joint_between(&t->passage.signs[before], &t->passage.signs[index]);
    float best = -INFINITY;
    for (int x = 0, origin = 0; x < count; x++) {
        /* From the ribbon's end. A space under the damage is less likely than a letter there. */
        float toll = between.space_cost * (x + ribbon->hidden.values[x]) +
                     between.writing_cost * ribbon->writing.values[x];
        float total = t->ends[x] + toll;
        origin = total >= best ? x : origin;
        best = total > best ? total : best;
        offer(t, row + x, best - toll, origin);
    }
    for (int back = 1; back <= between.overlap; back++)
#pragma omp simd
        for (int x = back; x < count; x++)
            offer(t, row + x - back, t->ends[x] - back * between.overlap_cost, x);
    const float *earlier = stele_plane_row(&t->ready, before);
#pragma omp simd
    for (int x = 0; x < count; x++)
        offer(t, row + x, earlier[x] - OMISSION_COST, OMITTED);
}

static void trace_back(stele_step *steps, const trellis *t, int last, int end)
{
    int origin = end, left = 0;
    for (int i = last; i >= 0 && origin != BEGUN; i--) {
        if (!is_placed(&t->passage.signs[i])) continue;
        steps[i].omitted = true;
        if (origin != OMITTED) {
            steps[i] = recall_letter(t, i, origin);
            left = steps[i].left;
        }
        origin = t->origins[(size_t)i * t->ready.width + left];
    }
}

static float fill_trellis(stele_step *steps, trellis *t)
{
    float best = 0, passed = 0;
    int last = -1, end = 0;
    for (int i = 0, before = -1; i < t->passage.count; i++) {
        if (!is_placed(&t->passage.signs[i])) continue;
        make_ready(t, i, before, -passed);
        place_letter(t, i);
        before = i;
        if (stele_sign_should_show(&t->passage.signs[i])) passed += BEYOND_COST;
        for (int x = 0; x <= t->ribbon->columns; x++)
            if (t->ends[x] + passed > best) best = t->ends[x] + passed, last = i, end = x;
    }
    if (steps) trace_back(steps, t, last, end);
    return best;
}

float stele_path_find(stele_step *steps, const stele_ribbon *ribbon, stele_passage passage)
{
    for (int i = 0; steps && i < passage.count; i++)
        steps[i] = (stele_step){0};
    trellis t = {ribbon, passage, stele_plane_new(ribbon->columns + 1, passage.count + 1), NULL,
                 NULL};
    t.origins = malloc(stele_plane_area(&t.ready) * sizeof *t.origins);
    t.ends = malloc(t.ready.width * sizeof *t.ends);
    float best = t.ready.values && t.origins && t.ends ? fill_trellis(steps, &t) : NAN;
    free(t.ends);
    free(t.origins);
    stele_plane_release(&t.ready);
    return best;
}
