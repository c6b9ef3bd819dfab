#include "engine/align/places.h"

#include <math.h>

/* The share of the usual match at which a letter is seen. A weaker one may only have been squeezed
 * in, and must not anchor its neighbours. */
static const float SEEN = 0.65F;
static const float MOSTLY = 0.5F;
/* The shares at which a letter's quality reaches 0 and 1. */
static const float WORST = 0.4F, BEST = 1.1F;
/* The lead by which another letter disputes a place, in a usual letter's gains. */
static const float DISPUTING = 0.2F;

static float unit(float value)
{
    return stele_clampf(value, 0, 1);
}

/* It falls with a weak match, with another letter's matching better, and with damage. */
static float quality_of(const stele_laying *laying, int sign, stele_usual usual)
{
    const stele_step *step = &laying->steps[sign];
    const stele_spot *spot = &laying->spots[sign];
    float rivalry = stele_laying_shortfall(laying, step->left, step->left + step->advance);
    return unit((spot->match / usual.match - WORST) / (BEST - WORST)) *
           unit(1.1F - 0.5F * rivalry / usual.gain) * unit(1 - 3 * spot->hidden) *
           (laying->passage.signs[sign].unclear ? 0.5F : 1);
}

static stele_place place_of(const stele_laying *laying, int sign, stele_usual usual, float scale)
{
    const stele_spot *spot = &laying->spots[sign];
    if (laying->steps[sign].advance == 0) return (stele_place){0};
    bool hidden = spot->hidden > MOSTLY;
    bool seen = spot->match > SEEN * usual.match;
    if (!seen && !hidden) return (stele_place){0};
    float lead = stele_laying_rival(laying, sign, 1) - fmaxf(laying->steps[sign].gain, 0);
    return (stele_place){
        .sight = seen ? STELE_SIGHT_SEEN : STELE_SIGHT_HIDDEN,
        .box = stele_laying_box(laying, sign, scale),
        .quality = quality_of(laying, sign, usual),
        .disputed = !hidden && lead > DISPUTING * usual.gain,
    };
}

void stele_places_write(stele_alignment *alignment, const stele_reading *reading,
                        const stele_layings *layings, float scale)
{
    stele_usual usual = stele_layings_usual(layings);
    for (const stele_laying *l = layings->items; l < layings->items + layings->count; l++) {
        if (alignment->fits[l->line] != STELE_FIT_GOOD) continue;
        stele_place *places = alignment->places + reading->lines[l->line].first;
        for (int sign = 0; sign < l->passage.count; sign++)
            if (places[sign].sight != STELE_SIGHT_PINNED)
                places[sign] = place_of(l, sign, usual, scale);
    }
}
