/* The truth, and the result's metrics. No other step looks at the truth. */
#include <string.h>
#include <vips/vips.h>

#include "engine/metrics/metrics.h"
#include "engine/views/paint.h"
#include "engine/work.h"

/* Leaves *out NULL if the file was not given. */
static stele_status read_picture(stele_picture **out, stele_source *source, const stele_file *file,
                                 const char *input, const stele_work *work, stele_error *err)
{
    if (!file->path) return STELE_OK;
    if (stele_picture_open(out, file, input, err)) return err->status;
    const stele_picture *picture = *out, *image = work->picture;
    if (picture->width != image->width || picture->height != image->height)
        return stele_fail(err, STELE_ERR_INPUT, input,
                          "%s is %d x %d pixels and the image %d x %d; metrics compare them pixel "
                          "by pixel",
                          picture->label, picture->width, picture->height, image->width,
                          image->height);
    *source = (stele_source){.name = g_strdup(file->name ? file->name : input),
                             .width = picture->width,
                             .height = picture->height,
                             .scale = 1};
    if (stele_picture_decode(*out, work->watch, err)) return err->status;
    return stele_hash_file(source->sha256, file->path, input, err);
}

static stele_status read_text(stele_reading *out, stele_source *source, const stele_file *file,
                              stele_error *err)
{
    static const char input[] = "reference_text", parsed_as[] = "transcription";
    if (!file->path) return STELE_OK;
    source->name = g_strdup(file->name ? file->name : input);
    if (!stele_reading_load(out, file, err))
        return stele_hash_file(source->sha256, file->path, input, err);
    if (!g_str_has_prefix(err->detail, parsed_as))
        return stele_fail(err, err->status, input, "%s", err->detail);
    return stele_fail(err, err->status, input, "%s%s", input, err->detail + strlen(parsed_as));
}

stele_status stele_work_read_truth(stele_work *work, stele_error *err)
{
    const stele_request *request = work->request;
    stele_findings *findings = work->findings;
    if (request->before.path && findings->kind != STELE_KIND_EVALUATE)
        return stele_fail(err, STELE_ERR_INPUT, "before",
                          "before is only for evaluate: here the image is the unrestored picture");
    stele_status status =
        read_text(&work->truth.text, &findings->reference_text, &request->reference_text, err);
    if (!status)
        status = read_picture(&work->truth.picture, &findings->reference, &request->reference,
                              "reference", work, err);
    if (status) return status;
    return read_picture(&work->truth.before, &findings->before, &request->before, "before", work,
                        err);
}

static void warn(stele_findings *findings)
{
    const stele_metrics *metrics = &findings->metrics;
    g_autoptr(GString) names = g_string_new(NULL);
    const char *reason = NULL;
    for (int metric = 0; metric < STELE_METRICS; metric++) {
        const char *each = metrics->of[STELE_AFTER].reasons[metric];
        if (!*each) continue;
        g_string_append_printf(names, "%s%s", reason ? ", " : "", stele_metric_styles[metric].name);
        if (!reason) reason = each;
    }
    if (reason)
        stele_findings_warn(findings, STELE_WARN_METRIC_UNAVAILABLE, "no figure for %s: %s",
                            names->str, reason);
    if (metrics->guided)
        stele_findings_warn(findings, STELE_WARN_TEXT_SCORE_GUIDED,
                            "the same reading guided the restoration, so the text scores show that "
                            "its letters were drawn legibly, not that they were recovered");
}

stele_status stele_work_score(stele_work *work, stele_engine *engine, stele_error *err)
{
    stele_repair repair = {work->picture, work->damage, work->pixels, &work->marks};
    bool restores = work->findings->kind == STELE_KIND_RESTORE;
    stele_picture result = *work->picture;
    result.image = restores ? stele_paint_restored(&repair) : g_object_ref(result.image);
    if (!result.image) return stele_fail_memory(err);

    bool guided = stele_work_draws_letters(work);
    stele_comparison comparison = {
        .judged = {&result, restores ? work->picture : work->truth.before},
        .reference = work->truth.picture,
        .reference_text = work->request->reference_text.path ? &work->truth.text : NULL,
        .mask = work->damage->area ? work->damage : NULL,
        .guide = guided ? &work->findings->reading : NULL,
        .options = work->options,
    };
    double started = stele_now();
    stele_status status =
        stele_metrics_measure(&work->findings->metrics, engine, &comparison, work->watch, err);
    work->findings->metrics_seconds = stele_now() - started;
    g_object_unref(result.image);
    if (!status) warn(work->findings);
    return status;
}
