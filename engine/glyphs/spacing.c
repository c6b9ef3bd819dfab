#include "engine/glyphs/spacing.h"

#include <glib.h>
#include <math.h>

#include "engine/glyphs/shape.h"

static const float NARROWEST = 0.85F, WIDEST = 1.05F;

/* Gap i is before slot i. */
static const stele_gap *gap_at(const stele_span *span, int i)
{
    return i < span->count ? &span->slots[i].before : &span->after;
}

typedef struct {
    float widths, usual, least, variance;
} totals;

static totals add_up(const stele_span *span)
{
    totals t = {0};
    for (int i = 0; i <= span->count; i++) {
        const stele_gap *gap = gap_at(span, i);
        if (i < span->count) t.widths += span->slots[i].width;
        t.usual += gap->usual;
        t.least += gap->least;
        if (!gap->open) t.variance += gap->spread * gap->spread;
    }
    return t;
}

bool stele_spacing_has_room(const stele_span *span)
{
    totals t = add_up(span);
    float spread = INFINITY;
    for (int i = 0; i <= span->count; i++)
        spread = fminf(spread, gap_at(span, i)->spread);
    float least = NARROWEST * t.widths + t.least - 2.5F * spread * sqrtf(span->count + 1.0F);
    return least <= span->right - span->left;
}

void stele_spacing_spread(stele_span *span)
{
    totals t = add_up(span);
    bool from_right = span->slots[0].before.open, open = from_right || span->after.open;
    float spare = span->right - span->left - t.widths - t.usual;
    if (open) spare = fminf(spare, 0);
    float flex = stele_clampf(1 + 0.5F * spare / (t.widths + 1), NARROWEST, WIDEST);
    spare -= (flex - 1) * t.widths;

    float x = from_right ? span->right - flex * t.widths - t.usual - spare : span->left;
    for (stele_slot *slot = span->slots; slot < span->slots + span->count; slot++) {
        float spread = slot->before.open ? 0 : slot->before.spread;
        slot->width *= flex;
        x += slot->before.usual + spare * spread * spread / (t.variance + 1e-6F);
        slot->x = x + slot->width / 2;
        x += slot->width;
    }
    float reach = STELE_SHAPE_HEIGHT * (0.25F + 0.08F * span->count) + fmaxf(spare, 0) / span->step;
    span->reach = (int)fminf(reach, (STELE_MOST_STEPS - 1) / 2.0F);
}

/* Convex, so that spare room is shared equally; but a wide gap is far likelier than an overlap. */
static float gap_cost(const stele_gap *gap, float width)
{
    float z = (width - gap->usual) / gap->spread;
    if (z < 0) return z * z / 2;
    return gap->open ? 0 : sqrtf(1 + z * z) - 1;
}

static float edge(const stele_span *span, int slot, int step, float side)
{
    const stele_slot *s = &span->slots[slot];
    return s->x + (float)(step - span->reach) * span->step + side * s->width / 2;
}

void stele_spacing_settle(stele_span *span)
{
    int steps = 2 * span->reach + 1, last = span->count - 1;
    int *before = g_malloc0_n(span->count, steps * sizeof *before);
    float costs[2 * STELE_MOST_STEPS] = {0};
    for (int s = 0; s < steps; s++)
        span->slots[0].costs[s] += gap_cost(gap_at(span, 0), edge(span, 0, s, -1) - span->left);
    for (int i = 1; i <= last; i++) {
        float gap = edge(span, i, 0, -1) - edge(span, i - 1, 0, 1);
        for (int d = 1 - steps; d < steps; d++)
            costs[d + steps] = gap_cost(gap_at(span, i), gap + d * span->step);
        for (int s = 0; s < steps; s++) {
            float least = INFINITY;
            for (int p = 0; p < steps; p++) {
                float cost = span->slots[i - 1].costs[p] + costs[s - p + steps];
                if (cost < least) least = cost, before[i * steps + s] = p;
            }
            span->slots[i].costs[s] += least;
        }
    }
    int best = 0;
    float *ends = span->slots[last].costs;
    for (int s = 0; s < steps; s++) {
        ends[s] += gap_cost(&span->after, span->right - edge(span, last, s, 1));
        if (ends[s] < ends[best]) best = s;
    }
    for (int i = last; i >= 0; best = before[i-- * steps + best]) {
        span->slots[i].x = edge(span, i, best, 0);
        span->slots[i].sag = span->slots[i].sags[best];
    }
    g_free(before);
}
