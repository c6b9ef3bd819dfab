#include "engine/fill/margin.h"

#include <math.h>

#include "engine/image/mean.h"
#include "engine/image/window.h"

typedef struct {
    stele_plane tone, grain; /* The mean grey, and the energy of the finest detail. */
} look;

static look look_of(const stele_plane *grey, const stele_plane *fine, const stele_plane *where)
{
    const float sigma = STELE_SKETCH_LETTER / 2.0F;
    return (look){stele_mean_nearby(grey, where, sigma, 1e-4F),
                  stele_mean_nearby(fine, where, sigma, 1e-4F)};
}

static void look_release(look *planes)
{
    stele_plane_release(&planes->tone);
    stele_plane_release(&planes->grain);
}

/* The outermost two pixels of the damage. */
static stele_plane find_edge(const stele_plane *share)
{
    stele_plane edge = stele_window_above(share, 2, 2, 0.95F);
    for (size_t i = 0; edge.values && i < stele_plane_area(&edge); i++)
        edge.values[i] = edge.values[i] == 0 && share->values[i] > 0.9F;
    return edge;
}

stele_plane stele_margin_trim(const stele_sketch *damaged, const stele_plane *core, float contrast)
{
    stele_plane edge = find_edge(&damaged->share), fine = stele_sketch_band(damaged, 0, 1.5F);
    stele_plane_replace(&fine, stele_plane_product(&fine, &fine));
    look outer = look_of(&damaged->grey, &fine, &edge),
         inner = look_of(&damaged->grey, &fine, core);
    bool ok = outer.tone.values && outer.grain.values && inner.tone.values && inner.grain.values;
    stele_plane share = ok ? stele_plane_copy(&damaged->share) : (stele_plane){0};
    for (size_t i = 0; share.values && i < stele_plane_area(&share); i++) {
        if (share.values[i] == 0 || core->values[i] > 0) continue;
        float tone = (outer.tone.values[i] - inner.tone.values[i]) / contrast;
        float grain = logf((outer.grain.values[i] + 1e-9F) / (inner.grain.values[i] + 1e-9F)) / 2;
        if (hypotf(tone / 0.6F, grain / 0.4F) > 1) share.values[i] = 0;
    }
    look_release(&inner);
    look_release(&outer);
    stele_plane_release(&fine);
    stele_plane_release(&edge);
    return share;
}
