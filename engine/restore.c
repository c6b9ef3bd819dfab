#include "engine/restore.h"

#include "engine/evidence/evidence.h"

static stele_status resolve_method(stele_options *options, stele_error *err)
{
    const stele_method *method = stele_method_of(options), *learned = stele_learned_in(options);
    if (*options->model && !stele_method_has_model(learned))
        return stele_fail(err, STELE_ERR_OPTION, "model",
                          "model needs the method that it was trained for, such as method=drunet");
    if (options->iterations == STELE_UNSET && !*options->model)
        options->iterations = (learned ? learned : method)->iterations;
    if (options->layer_weights.rule == STELE_UNSET && !learned)
        options->layer_weights = method->layer_weights;
    return STELE_OK;
}

/* All of `auto` but its texture pass. `surface` leaves out strokes and letters. */
static stele_status make_structure(stele_work *work, stele_engine *engine, stele_error *err)
{
    bool writes = stele_work_method(work)->writes, reads = stele_work_draws_letters(work);
    stele_status status = stele_work_see(work, err);
    if (!status && reads) status = stele_work_align(work, err);
    if (!status) status = stele_work_lay_surface(work, err);
    if (!status && work->damage->area && stele_learned_in(work->options))
        status = stele_work_learn(work, engine, err);
    if (!status && writes) status = stele_work_mend_strokes(work, err);
    if (!status) status = stele_work_mend_backdrop(work, err);
    if (!status && reads) status = stele_work_supply(work, err);
    return status ? status : stele_evidence_of_damage(work, err);
}

static stele_status make_texture(stele_work *work, stele_engine *engine, stele_error *err)
{
    if (!stele_learned_in(work->options) &&
        stele_engine_network(&work->network, engine, work->options, err))
        return err->status;
    return stele_work_method(work)->structured ? stele_work_finish(work, err)
                                               : stele_work_mesa(work, err);
}

static stele_status make_pixels(stele_work *work, stele_engine *engine, stele_error *err)
{
    stele_status status = stele_work_method(work)->recipe ? stele_work_learn(work, engine, err)
                                                          : make_texture(work, engine, err);
    if (status) return status;
    const stele_lbfgs_result *steps = &work->findings->synthesis.result.optimizer;
    if (g_strcmp0(steps->stop_reason, "max_seconds") == 0)
        stele_findings_warn(work->findings, STELE_WARN_STOPPED_EARLY,
                            "max_seconds ended the work after %d steps; iterations=%d repeats it",
                            steps->iterations, steps->iterations);
    return stele_work_settle_colours(work, err);
}

static stele_status conclude(stele_findings **findings, stele_work *work, stele_status status)
{
    work->findings->seconds = stele_now() - work->started;
    *findings = status ? NULL : g_steal_pointer(&work->findings);
    stele_work_end(work);
    return status;
}

stele_status stele_restore(stele_findings **findings, stele_engine *engine,
                           const stele_request *request, const stele_outputs *outputs,
                           const stele_watch *watch, stele_error *err)
{
    stele_work work;
    stele_work_begin(&work, request, watch);
    work.known = stele_engine_exemplars(engine);
    stele_status status = resolve_method(work.options, err);
    if (!status) status = stele_work_read(&work, err);
    if (!status) status = stele_work_read_truth(&work, err);
    if (!status) status = stele_work_propose(&work, err);
    if (!status && work.damage->area > 0 && !stele_learned_in(work.options))
        stele_engine_prefetch(engine, work.options);
    if (!status) status = stele_work_assess(&work, err);
    if (!status && !stele_work_is_idle(&work))
        status = stele_work_method(&work)->structured ? make_structure(&work, engine, err)
                                                      : stele_evidence_of_whole(&work, err);
    if (!status) status = stele_findings_check_strict(work.findings, err);
    if (!status && work.damage->area > 0) status = make_pixels(&work, engine, err);
    stele_engine_await(engine);
    if (status == STELE_ERR_DEVICE) stele_engine_recover(engine);
    if (!status) status = stele_work_score(&work, engine, err);
    if (!status) status = stele_work_write(&work, outputs, err);
    return conclude(findings, &work, status);
}

stele_status stele_align(stele_findings **findings, stele_engine *engine,
                         const stele_request *request, const stele_outputs *outputs,
                         const stele_watch *watch, stele_error *err)
{
    stele_work work;
    stele_work_begin(&work, request, watch);
    stele_options_set(work.options, "method", "auto", err);
    if (stele_learned_in(work.options)) work.options->surface = STELE_SURFACE_AUTO;
    stele_status status =
        stele_work_has_reading(&work)
            ? stele_work_read(&work, err)
            : stele_fail(err, STELE_ERR_INPUT, "transcription", "transcription is required");
    if (!status) status = stele_work_propose(&work, err);
    if (!status) status = stele_work_assess(&work, err);
    if (!status) status = make_structure(&work, engine, err);
    if (!status) status = stele_findings_check_strict(work.findings, err);
    if (!status) status = stele_work_write_letters(&work, outputs->picture, err);
    return conclude(findings, &work, status);
}

stele_status stele_detect(stele_findings **findings, stele_engine *, const stele_request *request,
                          const stele_outputs *outputs, const stele_watch *watch, stele_error *err)
{
    stele_work work;
    stele_work_begin(&work, request, watch);
    work.findings->kind = STELE_KIND_DETECT;
    if (work.options->mask_from == STELE_UNSET && !request->mask.path)
        work.options->mask_from = STELE_MASK_FROM_DETECTOR;
    stele_status status = stele_work_read(&work, err);
    if (!status) status = stele_work_propose(&work, err);
    if (!status) status = stele_findings_check_strict(work.findings, err);
    if (!status) status = stele_work_write_mask(&work, outputs->picture, err);
    return conclude(findings, &work, status);
}

stele_status stele_evaluate(stele_findings **findings, stele_engine *engine,
                            const stele_request *request, const stele_outputs *,
                            const stele_watch *watch, stele_error *err)
{
    stele_work work;
    stele_work_begin(&work, request, watch);
    work.findings->kind = STELE_KIND_EVALUATE;
    work.findings->media_type = "application/json";
    stele_status status =
        request->reference.path || request->reference_text.path || request->mask.path
            ? stele_work_read(&work, err)
            : stele_fail(err, STELE_ERR_INPUT, "reference",
                         "reference is missing; give it, reference_text or a mask");
    if (!status) status = stele_work_read_truth(&work, err);
    if (!status) status = stele_work_score(&work, engine, err);
    return conclude(findings, &work, status);
}
