#include "engine/fill/clear.h"

#include <glib.h>
#include <math.h>

#include "engine/image/mean.h"
#include "engine/quantile.h"

static const float mark_reach = 1.0F / 32; /* Letter heights. */
static const float red_weight = 2;
/* Of the face round the damage, the first share is taken to be blank, and all past the second to be
 * written. */
static const float quiet_share = 0.25F, loud_share = 0.85F;
/* A mark has this many times the quiet's energy: the most, unless the letters are too faint. */
static const float least_excess = 2.5F, most_excess = 5, loud_over_mark = 7;
static const float faintest = 0.5F / 255; /* Less is lost in 8 bits. */

/* The square of each cell's stroke-sized departure from the mean of the trusted cells round it. */
static stele_plane departure(const stele_face_cells *cells, const stele_plane *channel,
                             const stele_plane *trust)
{
    float height = cells->letter_height;
    stele_plane out = stele_mean_where(channel, trust, STELE_TONE_REACH * height);
    for (size_t i = 0; out.values && i < stele_plane_area(&out); i++)
        out.values[i] = (channel->values[i] - out.values[i]) * cells->intact.values[i];
    stele_plane_replace(&out, stele_plane_blur(&out, STELE_THINNEST_STROKE * height));
    for (size_t i = 0; out.values && i < stele_plane_area(&out); i++)
        out.values[i] *= out.values[i];
    return out;
}

static stele_plane mark_energy(const stele_face_cells *cells, const stele_plane *trust)
{
    stele_plane energy = departure(cells, &cells->grey, trust);
    stele_plane red = departure(cells, &cells->redness, trust);
    stele_plane_add(&energy, red_weight, &red);
    stele_plane_release(&red);
    stele_plane_replace(&energy, stele_plane_blur(&energy, mark_reach * cells->letter_height));
    return energy;
}

typedef struct {
    float quiet, loud;
} levels;

/* Margins are often smoother than the place to be filled, so these are judged near that, if any
 * face is left there. */
static levels measure(const stele_face_cells *cells, const stele_plane *energy)
{
    enum { MOST_SAMPLES = 1 << 16, ENOUGH = 64 };
    size_t area = stele_plane_area(energy), step = (area / MOST_SAMPLES + 1) | 1, count = 0;
    float *samples = g_new(float, MOST_SAMPLES);
    for (int anywhere = 0; anywhere <= 1 && count < ENOUGH; anywhere++) {
        count = 0;
        for (size_t i = 0; i < area; i += step)
            if (cells->intact.values[i] > 0 && (anywhere || cells->near.values[i] > 0))
                samples[count++] = energy->values[i] + faintest * faintest;
    }
    float quiet = stele_quantile(samples, count, quiet_share, faintest * faintest);
    float loud = stele_quantile(samples, count, loud_share, quiet);
    g_free(samples);
    return (levels){quiet, loud};
}

/* 1 on the intact cells that bear no mark. The lighting took the strokes into its mean, so the
 * tone from which they stand out is found by turns, each time trusting the marks less. */
static stele_plane unmarked(const stele_face_cells *cells, levels *found)
{
    enum { ROUNDS = 3 };
    stele_plane plane = stele_plane_copy(&cells->intact);
    for (int round = 1; round <= ROUNDS; round++) {
        stele_plane_replace(&plane, mark_energy(cells, &plane));
        if (!plane.values) break;
        *found = measure(cells, &plane);
        float limit = CLAMP(found->loud / loud_over_mark, least_excess * found->quiet,
                            most_excess * found->quiet);
        for (size_t i = 0; i < stele_plane_area(&plane); i++) {
            float excess = plane.values[i] / limit;
            float trust = round < ROUNDS ? 1 / (1 + 4 * excess * excess) : (float)(excess < 1);
            plane.values[i] = cells->intact.values[i] * trust;
        }
    }
    return plane;
}

stele_plane stele_clear_find(const stele_face_cells *cells, float *roughness)
{
    levels found = {0, 1};
    stele_plane kept = unmarked(cells, &found);
    *roughness = sqrtf(found.quiet / found.loud);
    /* Keeps off the marks' faint skirts, which would show their outlines. */
    stele_plane clear = stele_plane_blur(&kept, mark_reach * cells->letter_height);
    for (size_t i = 0; clear.values && i < stele_plane_area(&clear); i++) {
        float rise = (clear.values[i] - 0.65F) / 0.25F;
        clear.values[i] = kept.values[i] * CLAMP(rise, 0, 1);
    }
    stele_plane_release(&kept);
    return clear;
}
