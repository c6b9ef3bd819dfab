/* A line is held between two marks: what decoys of its shape score on its ribbon, and what the
 * best free choice of letters does. A right one is far above the first and near the second. */
#include "engine/align/verdict.h"

#include <glib.h>
#include <math.h>

#include "engine/align/decoys.h"
#include "engine/quantile.h"
#include "kernels/integers.h"

enum { DECOYS = 20 };
/* Leads over the decoys, in their deviations. */
static const float LINE_LEAD = 2.5F;
static const float CLEAR_LEAD = 8.0F;
static const float TEXT_LEAD = 6.0F, WHOLE_TEXT_LEAD = 4.2F;
static const float LEAST_VARIANCE = 0.5F;
/* How much of the way from decoys to free choice a line must come. */
static const float AGREEMENT = 0.6F, WHOLE_AGREEMENT = 0.85F;
static const float AT_MARGIN = 0.65F; /* The share of that, and of its lead, that will do there. */
/* The shortfall that shows a wrong letter, in a usual letter's gains. */
static const float WRONG_LETTER = 0.6F;
static const float NEIGHBOURHOOD = 2; /* Letters beside the damage that must be right. */

typedef struct {
    float lead, variance; /* Against the decoys. */
    float shortfall;      /* Against the free choice. */
    /* The greatest shortfall of the letters beside damage: within the writing, and at its ends. */
    float worst_within, worst_at_end;
    bool at_margin;
} standing;

/* The columns that a line's letters take. */
typedef struct {
    int left, right;
    int first, last; /* The signs there. */
    float pitch;
    int before, after; /* How many signs fell past each end, up to the last that should show. */
} span;

static span span_of(const stele_laying *laying)
{
    span s = {0};
    int count = 0, columns = 0, first_shown = -1;
    for (int i = 0; i < laying->passage.count; i++) {
        const stele_step *step = &laying->steps[i];
        bool shows = stele_sign_should_show(&laying->passage.signs[i]);
        if (shows && first_shown < 0) first_shown = i;
        if (shows) s.after = i - s.last;
        if (step->advance == 0) continue;
        if (count++ == 0) {
            s.left = step->left;
            s.first = i;
            s.before = first_shown < 0 ? 0 : i - first_shown;
        }
        s.right = step->left + step->advance;
        s.after = 0;
        s.last = i;
        columns += step->advance;
    }
    s.pitch = (float)columns / stele_max(count, 1);
    return s;
}

/* From one sign to the next, in the page's pixels. */
static float pitch_of(const stele_laying *laying)
{
    span s = span_of(laying);
    return (stele_ribbon_leave(&laying->ribbon, (stele_point){s.right, 0}).x -
            stele_ribbon_leave(&laying->ribbon, (stele_point){s.left, 0}).x) /
           (s.last - s.first + 1);
}

static bool is_hidden(const stele_ribbon *ribbon, int column, int reach)
{
    int left = stele_max(column - reach, 0), right = stele_min(column + reach, ribbon->columns);
    return stele_ribbon_sum(&ribbon->hidden, left, right) > 0.5F * (right - left);
}

/* The writing that the signs past each end would have to cross counts too, or one right word would
 * carry a line. */
static void compare_with_free_choice(standing *out, const stele_laying *laying, float usual_gain)
{
    const stele_ribbon *ribbon = &laying->ribbon;
    span s = span_of(laying);
    int left = stele_max(s.left - (int)(s.before * s.pitch), 0);
    int right = stele_min(s.right + (int)(s.after * s.pitch), ribbon->columns);
    out->shortfall = fmaxf(stele_laying_shortfall(laying, left, right), 0);
    for (int i = 0; i < laying->passage.count; i++)
        if (laying->steps[i].omitted && stele_sign_should_show(&laying->passage.signs[i]))
            out->shortfall += usual_gain;
    int near = (int)(NEIGHBOURHOOD * s.pitch), reach = stele_max((int)(s.pitch / 2), 1);
    for (int x = left + 1; x < right; x++) {
        bool enters = is_hidden(ribbon, x, reach);
        if (enters == is_hidden(ribbon, x - 1, reach)) continue;
        float shortfall = enters ? stele_laying_shortfall(laying, stele_max(x - near, left), x)
                                 : stele_laying_shortfall(laying, x, stele_min(x + near, right));
        float *worst = x <= s.left || x >= s.right ? &out->worst_at_end : &out->worst_within;
        *worst = fmaxf(*worst, shortfall);
    }
}

static bool line_agrees(const standing *s)
{
    float asked = s->at_margin ? AT_MARGIN : 1;
    return s->lead > asked * LINE_LEAD * sqrtf(s->variance) &&
           s->lead > asked * AGREEMENT * (s->lead + s->shortfall);
}

/* Where a line would begin if the letters before its first laid one were `pitch` pixels apart. */
static float start_of(const stele_laying *laying, float pitch)
{
    span s = span_of(laying);
    return stele_ribbon_leave(&laying->ribbon, (stele_point){s.left, 0}).x - s.first * pitch;
}

/* A line that has lost its beginning could lie anywhere, so it is seldom by chance that it would
 * begin at the margin that the clear lines keep. */
static void find_margin(standing *standings, const stele_layings *layings)
{
    enum { LEAST_LINES = 4, LEAST_LOST = 4 };
    float *values = g_new(float, layings->count);
    int count = 0;
    for (int i = 0; i < layings->count; i++)
        if (line_agrees(&standings[i])) values[count++] = pitch_of(&layings->items[i]);
    float pitch = stele_median(values, count, 0);
    for (int i = 0, n = 0; i < layings->count; i++)
        if (line_agrees(&standings[i])) values[n++] = start_of(&layings->items[i], pitch);
    float margin = stele_median(values, count, 0);
    for (int i = 0; i < count; i++)
        values[i] = fabsf(values[i] - margin);
    bool kept = count >= LEAST_LINES && stele_median(values, count, 0) <= pitch;
    for (int i = 0; kept && i < layings->count; i++)
        standings[i].at_margin = span_of(&layings->items[i]).first >= LEAST_LOST &&
                                 fabsf(start_of(&layings->items[i], pitch) - margin) < 1.5F * pitch;
    g_free(values);
}

/* A long, clear line is more likely to end in a frayed letter than to be wrong. The glyphs then
 * look at that letter again, and doubt what is supplied beyond it. */
static bool has_wrong_letter(const standing *s, float usual_gain)
{
    float most = WRONG_LETTER * usual_gain;
    bool clear = s->lead > CLEAR_LEAD * sqrtf(s->variance);
    return s->worst_within > most || s->worst_at_end > (clear ? 2 : 1) * most;
}

/* Formulae recur, so a line that agrees is trusted only where most of the text does. */
static bool text_agrees(const standing *standings, int count, bool all_laid)
{
    float lead = 0, variance = 0, agreeing = 0, all = 0;
    for (const standing *s = standings; s < standings + count; s++) {
        float stake = fmaxf(s->lead, 0) + s->shortfall;
        lead += s->lead;
        variance += s->variance;
        all += stake;
        if (line_agrees(s)) agreeing += stake;
    }
    /* A short text cannot lead by much, but it can leave nothing unexplained. */
    float least = all_laid && lead > WHOLE_AGREEMENT * all ? WHOLE_TEXT_LEAD : TEXT_LEAD;
    return lead > least * sqrtf(variance) && agreeing > all / 2;
}

bool stele_verdict_reach(stele_line_fit *fits, const stele_layings *layings, stele_passage text)
{
    standing *standings = g_new0(standing, layings->count);
    float usual_gain = stele_layings_usual(layings).gain;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < layings->count; i++) {
        const stele_laying *laying = &layings->items[i];
        stele_chance chance = stele_decoys_score(&laying->ribbon, laying->passage, text, DECOYS);
        ok = ok && !isnan(chance.mean);
        standings[i] = (standing){.lead = laying->score - chance.mean,
                                  .variance = chance.variance + LEAST_VARIANCE};
        compare_with_free_choice(&standings[i], laying, usual_gain);
    }
    int laid = 0;
    for (int i = 0; i < layings->count; i++)
        laid += layings->items[i].passage.count;
    bool trusted = ok && text_agrees(standings, layings->count, laid == text.count);
    if (trusted) find_margin(standings, layings);

    for (int i = 0; i < layings->count; i++) {
        const standing *s = &standings[i];
        bool good = trusted && line_agrees(s) && !has_wrong_letter(s, usual_gain);
        /* Nothing can contradict a line of which the editor saw nothing. */
        stele_line_fit otherwise =
            stele_passage_showing(layings->items[i].passage) ? STELE_FIT_POOR : STELE_FIT_ABSENT;
        fits[layings->items[i].line] = good ? STELE_FIT_GOOD : otherwise;
    }
    g_free(standings);
    return ok;
}
