#include "api/metrics.h"

#include "api/build.h"

static json_t *text_json(const stele_metrics *metrics, const stele_scores *scores)
{
    if (!scores->text) return json_null();
    return json_pack("{s:s, s:s, s:s, s:s, s:b}", "read", scores->text, "truth", metrics->true_text,
                     "source", metrics->text_given ? "reference_text" : "reference", "language",
                     metrics->language, "guided", metrics->guided);
}

json_t *stele_metrics_json(const stele_metrics *metrics, int judged)
{
    if (judged >= metrics->count) return json_null();
    const stele_scores *scores = &metrics->of[judged];
    json_t *object = json_object(), *reasons = json_object();
    for (int metric = 0; metric < STELE_METRICS; metric++) {
        const char *name = stele_metric_styles[metric].name, *reason = scores->reasons[metric];
        object = put(object, name, number(scores->values[metric]));
        if (*reason) reasons = put(reasons, name, json_string(reason));
    }
    object = put(object, "text", text_json(metrics, scores));
    return put(object, "unavailable", reasons);
}

json_t *stele_evaluation_json(const json_t *report)
{
    json_t *object = json_copy(json_object_get(report, "metrics"));
    json_t *before = json_object_get(report, "metrics_before");
    return json_is_object(before) ? put(object, "metrics_before", json_incref(before)) : object;
}
