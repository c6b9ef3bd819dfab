#include "engine/fill/remains.h"

#include <math.h>

/* Grain has a share that neighbouring pixels have in common, over about this distance. */
static const float shared_grain = 0.7F, grain_size = 1.4F;
/* Of such grain: its energy in the broad band over that in the fine one. */
static const float grain_ratio = 0.3F;
/* The share of the letters' energy that traces are taken to keep, unless they show otherwise; and
 * the least, which bounds how far they are strengthened. */
static const float usually_kept = 0.3F, least_kept = 0.16F;

static void describe_grain(stele_covariance *out)
{
    enum { LAGS = STELE_HAND_LAGS };
    for (int y = -LAGS; y <= LAGS; y++)
        for (int x = -LAGS; x <= LAGS; x++) {
            float distance = hypotf(x, y) / grain_size;
            float shared = distance < 5 ? shared_grain * expf(-distance * distance / 2) : 0;
            out->at[LAGS + y][LAGS + x] = distance > 0 ? shared : 1;
        }
}

/* The energies of what is finer than a stroke, and of what is about as wide. */
typedef struct {
    stele_plane fine, broad;
    stele_plane peak; /* The broad one, over only a stroke's width. */
} bands;

static bool measure_bands(bands *out, const stele_sketch *sketch, float sigma)
{
    *out = (bands){stele_sketch_energy(sketch, 0, 1.5F, sigma),
                   stele_sketch_energy(sketch, 1.5F, 6, sigma),
                   stele_sketch_energy(sketch, 1.5F, 6, 3)};
    return out->fine.values && out->broad.values && out->peak.values;
}

static void release_bands(bands *energies)
{
    stele_plane_release(&energies->fine);
    stele_plane_release(&energies->broad);
    stele_plane_release(&energies->peak);
}

typedef struct {
    float gain;  /* The traces' contrast over the letters'. */
    float doubt; /* The grain's variance, once that is made up for. */
} wear;

/* Each band of the traces is so much of the letters' and so much grain: two equations for two
 * unknowns. They say little where the strokes are themselves as fine as grain. */
static wear measure_wear(const bands *letters, const bands *traces, float contrast, float stroke,
                         size_t i)
{
    float fine = traces->fine.values[i] / (contrast * contrast);
    float broad = traces->broad.values[i] / (contrast * contrast);
    float slope = letters->broad.values[i] - grain_ratio * letters->fine.values[i];
    float caution = powf(0.3F * letters->broad.values[i], 2) + 1e-9F;
    float kept =
        (slope * (broad - grain_ratio * fine) + caution * usually_kept) / (slope * slope + caution);
    /* No trace is made stronger than a sound stroke. */
    kept = fmaxf(kept, traces->peak.values[i] / (contrast * contrast * stroke + 1e-12F));
    kept = fminf(fmaxf(kept, least_kept), 1);
    float grain = fmaxf(fine - kept * letters->fine.values[i], 0.1F * fine);
    return (wear){sqrtf(kept), 0.7F * grain / kept};
}

bool stele_remains_gather(stele_remains *out, const stele_sketch *sound, float contrast)
{
    *out = (stele_remains){.grey = stele_plane_copy(&sound->grey),
                           .doubt = stele_plane_copy(&sound->share)};
    describe_grain(&out->errors);
    if (!out->grey.values || !out->doubt.values) return false;
    for (size_t i = 0; i < stele_plane_area(&out->grey); i++) {
        /* A pixel that is partly damaged is known only by its other part. */
        float share = sound->share.values[i];
        out->doubt.values[i] = share > 0.2F ? 0.1F * fmaxf(0.999F - share, 0) / share : INFINITY;
        out->grey.values[i] /= contrast;
    }
    return true;
}

bool stele_remains_add_traces(stele_remains *remains, const stele_hand *hand,
                              const stele_sketch *worn)
{
    bands letters = {0}, traces = {0};
    bool ok = measure_bands(&letters, &hand->sketches[0], 2 * STELE_SKETCH_LETTER) &&
              measure_bands(&traces, worn, STELE_SKETCH_LETTER);
    float stroke = ok ? stele_sketch_quantile(&hand->sketches[0], &letters.peak, 0.97F) : 0;
    for (size_t i = 0; ok && i < stele_plane_area(&worn->share); i++) {
        if (worn->share.values[i] <= 0.5F) continue;
        wear here = measure_wear(&letters, &traces, hand->contrast, stroke, i);
        if (here.doubt >= remains->doubt.values[i]) continue;
        remains->grey.values[i] = worn->grey.values[i] / (hand->contrast * here.gain);
        remains->doubt.values[i] = here.doubt;
    }
    release_bands(&letters);
    release_bands(&traces);
    return ok;
}

void stele_remains_release(stele_remains *remains)
{
    stele_plane_release(&remains->grey);
    stele_plane_release(&remains->doubt);
}
