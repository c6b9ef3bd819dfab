#include "engine/metrics/metrics.h"

#include "engine/metrics/fidelity.h"
#include "engine/metrics/legibility.h"
#include "engine/metrics/likeness.h"
#include "engine/metrics/lpips.h"

static stele_status measure_picture(stele_scores *scores, const stele_picture *picture,
                                    const stele_comparison *comparison, const stele_watch *watch,
                                    stele_error *err)
{
    stele_status status = STELE_OK;
    if (comparison->mask) status = stele_likeness_measure(scores, picture, comparison->mask, err);
    if (status || !comparison->reference) return status;
    return stele_fidelity_measure(scores, picture, comparison->reference, comparison->mask, watch,
                                  err);
}

static stele_status measure_all(stele_metrics *out, stele_engine *engine,
                                const stele_comparison *comparison, const stele_watch *watch,
                                stele_error *err)
{
    stele_status status = STELE_OK;
    for (int i = 0; !status && i < out->count; i++) {
        stele_scores_start(&out->of[i]);
        status = measure_picture(&out->of[i], comparison->judged[i], comparison, watch, err);
    }
    if (!status && comparison->reference)
        status = stele_lpips_measure(out, engine, comparison, watch, err);
    if (!status && (comparison->reference || comparison->reference_text))
        status = stele_legibility_measure(out, comparison, watch, err);
    return status;
}

/* A picture with no profile is taken for a stripped copy, in the other's colours. */
static bool differ_in_colour(const stele_picture *a, const stele_picture *b)
{
    if (!a || !b) return false;
    if ((a->colours == 4) != (b->colours == 4)) return true;
    return a->records.profile && b->records.profile &&
           !g_bytes_equal(a->records.profile, b->records.profile);
}

/* Samples are compared as they are stored, as other tools do; or as sRGB where that would set one
 * colour space against another. The copies borrow all but their transforms. */
stele_status stele_metrics_measure(stele_metrics *out, stele_engine *engine,
                                   const stele_comparison *comparison, const stele_watch *watch,
                                   stele_error *err)
{
    *out = (stele_metrics){.count = stele_comparison_count(comparison)};
    stele_comparison alike = *comparison;
    const stele_picture **pictures[] = {&alike.reference, &alike.judged[STELE_AFTER],
                                        &alike.judged[STELE_BEFORE]};
    stele_picture copies[G_N_ELEMENTS(pictures)] = {0};
    bool converts = differ_in_colour(alike.reference, alike.judged[STELE_AFTER]) ||
                    differ_in_colour(alike.reference, alike.judged[STELE_BEFORE]);
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < G_N_ELEMENTS(pictures); i++) {
        if (!*pictures[i]) continue;
        copies[i] = **pictures[i];
        copies[i].colour = (stele_colour_space){.channels = copies[i].colours};
        *pictures[i] = &copies[i];
        if (converts) status = stele_picture_manage(&copies[i], NULL, err);
    }
    if (!status) status = measure_all(out, engine, &alike, watch, err);
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++)
        stele_colour_release(&copies[i].colour);
    return status;
}
