#include "engine/fill/remains.h"

#include <math.h>

/* The energies of two bands: what is finer than a stroke, and what is about as wide. */
typedef struct {
    stele_plane fine, broad;
} bands;

static const float FINE = 1.5F, BROAD = 6;

/* Averaged over `sigma`. */
static bool measure_bands(bands *out, const stele_sketch *sketch, float sigma)
{
    *out = (bands){stele_sketch_energy(sketch, 0, FINE, sigma),
                   stele_sketch_energy(sketch, FINE, BROAD, sigma)};
    return out->fine.values && out->broad.values;
}

static void release_bands(bands *energies)
{
    stele_plane_release(&energies->fine);
    stele_plane_release(&energies->broad);
}

/* Grain is finer than a stroke, but neighbouring pixels share some of it. */
static void describe_grain(stele_covariance *out)
{
    enum { LAGS = STELE_HAND_LAGS };
    for (int y = -LAGS; y <= LAGS; y++)
        for (int x = -LAGS; x <= LAGS; x++) {
            float distance = hypotf(x, y) / 1.1F;
            float shared = distance < 5 ? 0.7F * expf(-distance * distance / 2) : 0;
            out->at[LAGS + y][LAGS + x] = distance > 0 ? shared : 1;
        }
}

bool stele_remains_gather(stele_remains *out, const stele_hand *hand, const stele_sketch *sound,
                          const stele_sketch *damaged, const stele_plane *worn)
{
    *out = (stele_remains){.grey = stele_plane_copy(&sound->grey),
                           .doubt = stele_plane_copy(&damaged->share)};
    describe_grain(&out->errors);
    if (!out->grey.values || !out->doubt.values) return false;
    for (size_t i = 0; i < stele_plane_area(&out->grey); i++)
        out->doubt.values[i] *= worn ? worn->values[i] : 0;
    bands intact = {0}, faint = {0};
    bool ok =
        measure_bands(&intact, &hand->sketches[0], 2 * STELE_SKETCH_LETTER) &&
        measure_bands(&faint, &(stele_sketch){damaged->grey, out->doubt}, STELE_SKETCH_LETTER);
    for (size_t i = 0; ok && i < stele_plane_area(&out->grey); i++) {
        float share = sound->share.values[i], traces = out->doubt.values[i];
        float grey = sound->grey.values[i] / hand->contrast;
        float doubt = share > 0.2F ? 0.1F * fmaxf(0.999F - share, 0) / share : INFINITY;
        if (traces > 0.5F) {
            float unit = hand->contrast * hand->contrast;
            float fine = faint.fine.values[i] / unit, broad = faint.broad.values[i] / unit;
            float ratio = 0.15F;
            float kept = (broad - ratio * fine) /
                         fmaxf(intact.broad.values[i] - ratio * intact.fine.values[i], 1e-3F);
            kept = fminf(fmaxf(kept, 0.1F), 1);
            float noise = 1.6 * fmaxf(fine - kept * intact.fine.values[i], 0.1F * fine) / kept;
            if (noise < doubt) {
                grey = damaged->grey.values[i] / (hand->contrast * sqrtf(kept));
                doubt = noise;
            }
        }
        out->grey.values[i] = grey;
        out->doubt.values[i] = doubt;
    }
    release_bands(&intact);
    release_bands(&faint);
    return ok;
}

void stele_remains_release(stele_remains *remains)
{
    stele_plane_release(&remains->grey);
    stele_plane_release(&remains->doubt);
}
