#include "api/report.h"

#include <glib.h>

#include "api/build.h"
#include "api/evidence.h"
#include "api/metrics.h"
#include "api/provenance.h"
#include "engine/methods.h"

enum { REPORT_VERSION = 1 };

static json_t *statement_json(const stele_findings *findings)
{
    if (findings->kind == STELE_KIND_DETECT)
        return json_string("The mask is a proposal. It may miss damage, or cover what is sound.");
    return json_sprintf("%s Every pixel outside the mask is the photograph's.",
                        stele_method_of(&findings->options)->statement);
}

static json_t *option_json(const stele_options *options, const stele_option *option)
{
    char text[STELE_OPTION_TEXT_SIZE];
    if (!stele_options_get(options, option, text)) return json_null();
    switch (option->kind) {
    case STELE_OPTION_INTEGER:
    case STELE_OPTION_NUMBER: return number(g_ascii_strtod(text, NULL));
    case STELE_OPTION_SWITCH: return json_boolean(g_str_equal(text, "true"));
    case STELE_OPTION_WEIGHTS:
        if (options->layer_weights.rule != STELE_WEIGHTS_GIVEN) break;
        return numbers(options->layer_weights.given, STELE_TAPS);
    case STELE_OPTION_CHOICE:
    case STELE_OPTION_NAME:
    case STELE_OPTION_TEXT: break;
    }
    return json_string(text);
}

static json_t *options_json(const stele_options *options)
{
    json_t *object = json_object();
    for (const stele_option *option = stele_option_table; option->name; option++) {
        json_t *value = option_json(options, option);
        if (!json_is_null(value)) object = put(object, option->name, value);
    }
    return object;
}

static json_t *warnings_json(const stele_findings *findings)
{
    json_t *array = json_array();
    for (int kind = 0; kind < STELE_WARNING_KINDS; kind++) {
        const stele_warning *warning = &findings->warnings[kind];
        if (!warning->code) continue;
        array = append(array, json_pack("{s:s, s:s, s:b}", "code", warning->code, "detail",
                                        warning->detail, "needs_review", warning->needs_review));
    }
    return array;
}

static json_t *distribution_json(const stele_distribution *distribution)
{
    return json_pack("{s:s, s:{s:o, s:o}, s:o}", "name", distribution->name, "parameters",
                     distribution->parameter_names[0], number(distribution->parameters[0]),
                     distribution->parameter_names[1], number(distribution->parameters[1]), "aic",
                     number(distribution->aic));
}

static json_t *fit_json(const stele_width_fit *fit)
{
    if (fit->equal_because) return json_null();
    json_t *candidates = json_array();
    for (int family = 0; family < STELE_FAMILIES; family++)
        candidates = append(candidates, distribution_json(&fit->candidates[family]));
    json_t *object = distribution_json(&fit->candidates[fit->best]);
    object = put(object, "mean", number(fit->mean));
    object = put(object, "deviation", number(fit->deviation));
    object = put(object, "cuts", numbers(fit->cuts, STELE_FIT_INTERVALS - 1));
    return put(object, "candidates", candidates);
}

static json_t *widths_json(const stele_findings *findings)
{
    const stele_letter_widths *widths = &findings->widths;
    if (!widths->source) return json_null();
    return json_pack("{s:s, s:s?, s:i, s:o, s:o, s:o}", "source", widths->source, "language",
                     *widths->language ? widths->language : NULL, "count", widths->count, "widths",
                     numbers(widths->widths, widths->count), "distribution", fit_json(&widths->fit),
                     "weights", numbers(widths->fit.weights, STELE_FIT_INTERVALS));
}

static json_t *layers_json(const stele_findings *findings)
{
    json_t *array = json_array();
    bool matched = findings->synthesis.backbone && !stele_learned_in(&findings->options);
    for (int tap = 0; matched && tap < STELE_TAPS; tap++) {
        const stele_mesa_layer *layer = &findings->synthesis.result.layers[tap];
        bool named = layer->target >= 0 && layer->target < findings->exemplar_count;
        bool used = layer->weight > 0;
        array = append(array, json_pack("{s:s, s:o, s:s?, s:o, s:o}", "name", stele_tap_names[tap],
                                        "weight", number(layer->weight), "exemplar",
                                        named ? findings->exemplars[layer->target].name : NULL,
                                        "loss_first", number(used ? layer->loss_first : NAN),
                                        "loss_last", number(used ? layer->loss_last : NAN)));
    }
    return array;
}

static json_t *optimizer_json(const stele_synthesis *synthesis)
{
    const stele_lbfgs_result *result = &synthesis->result.optimizer;
    if (!result->stop_reason) return json_null();
    json_t *object = json_pack("{s:i, s:i, s:f, s:s}", "iterations", result->iterations,
                               "evaluations", result->evaluations, "seconds", result->seconds,
                               "stop_reason", result->stop_reason);
    object = put(object, "loss_first", number(result->loss_first));
    object = put(object, "loss_last", number(result->loss_last));
    return put(object, "losses", numbers(result->losses, result->iterations + 1));
}

/* What a learned method's network learnt from. */
static json_t *training_json(const stele_findings *findings)
{
    if (!stele_learned_in(&findings->options) || !findings->synthesis.device.kind)
        return json_null();
    bool on_job = findings->synthesis.result.optimizer.stop_reason;
    return json_string(!*findings->model_sha256 ? "job" : on_job ? "model_and_job" : "model");
}

static json_t *add_metrics(json_t *report, const stele_findings *findings)
{
    report = put(report, "metrics", stele_metrics_json(&findings->metrics, STELE_AFTER));
    report = put(report, "metrics_before", stele_metrics_json(&findings->metrics, STELE_BEFORE));
    return put(report, "provenance", stele_provenance_json(findings));
}

static json_t *evaluation_report_json(const stele_findings *findings)
{
    return add_metrics(json_pack("{s:i, s:o, s:o, s:b, s:o}", "version", REPORT_VERSION, "seconds",
                                 number(findings->seconds), "options",
                                 options_json(&findings->options), "needs_review",
                                 findings->needs_review, "warnings", warnings_json(findings)),
                       findings);
}

json_t *stele_report_json(const stele_findings *findings)
{
    if (findings->kind == STELE_KIND_EVALUATE) return evaluation_report_json(findings);
    const stele_synthesis *synthesis = &findings->synthesis;
    const char *precision = synthesis->type == STELE_BF16 ? "bf16" : "fp32";
    double height = findings->letter_height;
    json_t *report =
        json_pack("{s:i, s:o}", "version", REPORT_VERSION, "statement", statement_json(findings));
    report = put(report, "method", option_json(&findings->options, stele_option_find("method")));
    report = put(report, "device", json_pack("s?", synthesis->device.kind));
    report = put(report, "precision", json_pack("s?", synthesis->device.kind ? precision : NULL));
    report = put(report, "backbone", json_pack("s?", synthesis->backbone));
    report = put(report, "seconds", number(findings->seconds));
    report = put(report, "metrics_seconds", number(findings->metrics_seconds));
    report = put(report, "options", options_json(&findings->options));
    report = put(report, "needs_review", json_boolean(findings->needs_review));
    report = put(report, "warnings", warnings_json(findings));
    report = put(report, "letter_height", height > 0 ? number(height) : json_null());
    report = put(report, "restored_pixels", number((double)findings->restored_pixels));
    report = stele_report_add_evidence(report, findings);
    report = put(report, "letter_widths", widths_json(findings));
    report = put(report, "layers", layers_json(findings));
    report = put(report, "trained_on", training_json(findings));
    report = put(report, "optimizer", optimizer_json(synthesis));
    return add_metrics(report, findings);
}
