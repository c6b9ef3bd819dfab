/* Bands are sought at every half octave of scale, and vote for their heights. */
#include "engine/letters/height.h"

#include <math.h>
#include <stdlib.h>

#include "engine/letters/bands.h"
#include "kernels/integers.h"

enum {
    /* The heights sought at each scale. Scales overlap, so each line is seen at two or three. */
    LOWEST = 11,
    HIGHEST = 28,
    BINS_PER_OCTAVE = 64,
    BINS = 14 * BINS_PER_OCTAVE,
};
static const float SPREAD = 0.2F;  /* Octaves by which one inscription's lines differ. */
static const float ENOUGH = 0.06F; /* The evidence that halves the confidence. */
static const float HOPELESS = 0.1F, SURE = 0.5F; /* Confidences. */
static const float LINES_GUESSED = 12; /* Letter heights across a picture that shows none. */

/* Evidence by the logarithm of the height. */
typedef struct {
    float bins[BINS];
} ballot;

typedef struct {
    float pixels, confidence;
    float weight; /* Of the votes that agree. */
} verdict;

static bool vote_at_scale(ballot *votes, const stele_plane *grey, const stele_plane *damage,
                          float scale)
{
    stele_bands bands;
    if (!stele_bands_find(&bands, grey, damage, scale > 1 ? LOWEST : STELE_BAND_LOWEST, HIGHEST))
        return false;
    for (const stele_band *band = bands.items; band < bands.items + bands.count; band++) {
        int bin = (int)lroundf(log2f(band->height * scale) * BINS_PER_OCTAVE);
        votes->bins[stele_min(bin, BINS - 1)] += band->evidence;
    }
    free(bands.items);
    return true;
}

static bool vote(ballot *votes, const stele_plane *grey, const stele_plane *damage)
{
    stele_plane small = {0}, small_damage = {0};
    int full_height = grey->height;
    bool ok = vote_at_scale(votes, grey, damage, 1);
    while (ok && stele_min(grey->width, grey->height) > HIGHEST) {
        int width = (int)lround(grey->width * M_SQRT1_2);
        int height = (int)lround(grey->height * M_SQRT1_2);
        stele_plane_replace(&small, stele_plane_resize(grey, width, height));
        grey = &small;
        if (damage) {
            stele_plane_replace(&small_damage, stele_plane_resize(damage, width, height));
            damage = &small_damage;
        }
        ok = vote_at_scale(votes, grey, damage, (float)full_height / height);
    }
    stele_plane_release(&small_damage);
    stele_plane_release(&small);
    return ok;
}

/* A vote counts in proportion to its height, as its line's length in the picture does; or the
 * stone's grain, of which the fine scales hold so much, would outvote a few large letters. */
static float weight_of(const ballot *votes, int bin)
{
    return votes->bins[bin] * exp2f((float)bin / BINS_PER_OCTAVE);
}

static int most_voted(const ballot *votes)
{
    const int reach = (int)(3 * SPREAD * BINS_PER_OCTAVE);
    float support[BINS] = {0};
    for (int bin = 0; bin < BINS; bin++) {
        if (votes->bins[bin] == 0) continue;
        float weight = weight_of(votes, bin);
        for (int i = stele_max(bin - reach, 0); i <= stele_min(bin + reach, BINS - 1); i++) {
            float distance = (i - bin) / (SPREAD * BINS_PER_OCTAVE);
            support[i] += weight * expf(-distance * distance / 2);
        }
    }
    int best = 0;
    for (int bin = 0; bin < BINS; bin++)
        if (support[bin] > support[best]) best = bin;
    return best;
}

/* Confidence needs both agreement among the votes and enough of them. */
static verdict elect(const ballot *votes)
{
    int best = most_voted(votes);
    float all = 0, agreeing = 0, evidence = 0;
    for (int bin = 0; bin < BINS; bin++) {
        all += weight_of(votes, bin);
        if (abs(bin - best) > 2 * SPREAD * BINS_PER_OCTAVE) continue;
        agreeing += weight_of(votes, bin);
        evidence += votes->bins[bin];
    }
    if (all == 0) return (verdict){0};
    return (verdict){
        .pixels = exp2f((float)best / BINS_PER_OCTAVE),
        .confidence = agreeing / all * evidence / (evidence + ENOUGH),
        .weight = agreeing,
    };
}

/* For writing in columns, and photographs on their side. */
static bool vote_turned(ballot *votes, const stele_plane *grey, const stele_plane *damage)
{
    stele_plane turned = stele_plane_transpose(grey);
    stele_plane turned_damage = damage ? stele_plane_transpose(damage) : (stele_plane){0};
    bool ok = vote(votes, &turned, damage ? &turned_damage : NULL);
    stele_plane_release(&turned_damage);
    stele_plane_release(&turned);
    return ok;
}

stele_status stele_height_measure(stele_height *height, const stele_plane *grey,
                                  const stele_plane *damage, stele_error *err)
{
    ballot in_lines = {0}, in_columns = {0};
    bool ok = true;
#pragma omp parallel sections if (stele_plane_is_large(grey)) reduction(&& : ok)
    {
#pragma omp section
        ok = vote(&in_lines, grey, damage) && ok;
#pragma omp section
        ok = vote_turned(&in_columns, grey, damage) && ok;
    }
    if (!ok) return stele_fail_memory(err);
    verdict lines = elect(&in_lines), columns = elect(&in_columns);

    /* Lines are far commoner, and a row of stems can pass for a column. */
    verdict best = columns.weight > 2 * lines.weight ? columns : lines;
    if (best.confidence < HOPELESS)
        best.pixels = fmaxf(sqrtf(stele_plane_area(grey)) / LINES_GUESSED, STELE_BAND_LOWEST);
    *height = (stele_height){best.pixels, best.confidence, best.confidence >= SURE};
    return STELE_OK;
}
