/* A line is held between two marks: what decoys of its shape score on its ribbon, and what the
 * best free choice of letters does. A right one is far above the first and near the second. */
#include "engine/align/verdict.h"

#include <math.h>
#include <stdlib.h>

#include "engine/align/decoys.h"
#include "kernels/integers.h"

enum { DECOYS = 20 };
/* Leads over the decoys, in their deviations. */
static const float LINE_LEAD = 2.5F;
static const float TEXT_LEAD = 6.0F;
static const float LEAST_VARIANCE = 0.5F;
/* How much of the way from decoys to free choice a line must come. */
static const float AGREEMENT = 0.6F;
/* The shortfall that shows one, in a usual letter's gains. */
static const float WRONG_LETTER = 0.6F;
static const float NEIGHBOURHOOD = 2; /* Letters beside the damage that must be right. */

typedef struct {
    float lead, variance;  /* Against the decoys. */
    float shortfall;       /* Against the free choice. */
    float worst_by_damage; /* The greatest shortfall among the letters beside any damage. */
} standing;

/* The columns that a line's letters take. */
typedef struct {
    int left, right;
    float pitch;
    int before, after; /* How many signs fell past each end, up to the last that should show. */
} span;

static span span_of(const stele_laying *laying)
{
    span s = {0};
    int count = 0, columns = 0, first_shown = -1, last_laid = 0;
    for (int i = 0; i < laying->verse.count; i++) {
        const stele_step *step = &laying->steps[i];
        bool shows = stele_sign_should_show(&laying->verse.signs[i]);
        if (shows && first_shown < 0) first_shown = i;
        if (shows) s.after = i - last_laid;
        if (step->advance == 0) continue;
        if (count++ == 0) s.left = step->left, s.before = first_shown < 0 ? 0 : i - first_shown;
        s.right = step->left + step->advance;
        s.after = 0;
        last_laid = i;
        columns += step->advance;
    }
    s.pitch = (float)columns / stele_max(count, 1);
    return s;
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
    for (int i = 0; i < laying->verse.count; i++)
        if (laying->steps[i].omitted && stele_sign_should_show(&laying->verse.signs[i]))
            out->shortfall += usual_gain;
    int near = (int)(NEIGHBOURHOOD * s.pitch), reach = stele_max((int)(s.pitch / 2), 1);
    for (int x = left + 1; x < right; x++) {
        bool enters = is_hidden(ribbon, x, reach);
        if (enters == is_hidden(ribbon, x - 1, reach)) continue;
        float shortfall = enters ? stele_laying_shortfall(laying, stele_max(x - near, left), x)
                                 : stele_laying_shortfall(laying, x, stele_min(x + near, right));
        out->worst_by_damage = fmaxf(out->worst_by_damage, shortfall);
    }
}

static bool line_agrees(const standing *s)
{
    return s->lead > LINE_LEAD * sqrtf(s->variance) &&
           s->lead > AGREEMENT * (s->lead + s->shortfall);
}

/* Formulae recur, so a line that agrees is trusted only where most of the text does. */
static bool text_agrees(const standing *standings, int count)
{
    float lead = 0, variance = 0, agreeing = 0, all = 0;
    for (const standing *s = standings; s < standings + count; s++) {
        float stake = fmaxf(s->lead, 0) + s->shortfall;
        lead += s->lead;
        variance += s->variance;
        all += stake;
        if (line_agrees(s)) agreeing += stake;
    }
    return lead > TEXT_LEAD * sqrtf(variance) && agreeing > all / 2;
}

bool stele_verdict_reach(stele_line_fit *fits, const stele_layings *layings, stele_verse text)
{
    standing *standings = calloc(layings->count + 1, sizeof *standings);
    if (!standings) return false;
    float usual_gain = stele_layings_usual(layings).gain;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < layings->count; i++) {
        const stele_laying *laying = &layings->items[i];
        stele_chance chance = stele_decoys_score(&laying->ribbon, laying->verse, text, DECOYS);
        ok = ok && !isnan(chance.mean);
        standings[i] = (standing){.lead = laying->score - chance.mean,
                                  .variance = chance.variance + LEAST_VARIANCE};
        compare_with_free_choice(&standings[i], laying, usual_gain);
    }
    bool trusted = ok && text_agrees(standings, layings->count);

    for (int i = 0; i < layings->count; i++) {
        const standing *s = &standings[i];
        bool good = trusted && line_agrees(s) && s->worst_by_damage <= WRONG_LETTER * usual_gain;
        /* Nothing can contradict a line of which the editor saw nothing. */
        stele_line_fit otherwise =
            stele_verse_showing(layings->items[i].verse) ? STELE_FIT_POOR : STELE_FIT_ABSENT;
        fits[layings->items[i].line] = good ? STELE_FIT_GOOD : otherwise;
    }
    free(standings);
    return ok;
}
