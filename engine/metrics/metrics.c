#include "engine/metrics/metrics.h"

#include "engine/metrics/fidelity.h"
#include "engine/metrics/legibility.h"
#include "engine/metrics/likeness.h"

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

stele_status stele_metrics_measure(stele_metrics *out, stele_engine *engine,
                                   const stele_comparison *comparison, const stele_watch *watch,
                                   stele_error *err)
{
    (void)engine;
    *out = (stele_metrics){.count = stele_comparison_count(comparison)};
    stele_status status = STELE_OK;
    for (int i = 0; !status && i < out->count; i++) {
        stele_scores_start(&out->of[i]);
        status = measure_picture(&out->of[i], comparison->judged[i], comparison, watch, err);
    }
    if (!status && (comparison->reference || comparison->reference_text))
        status = stele_legibility_measure(out, comparison, watch, err);
    return status;
}
