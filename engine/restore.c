#include "engine/restore.h"

#include "engine/work.h"

static const struct {
    int iterations;
    stele_weights_option layer_weights;
} method_defaults[] = {
    [STELE_METHOD_AUTO] = {6, {STELE_WEIGHTS_GIVEN, {1, 1, 1, 0, 0}}},
    [STELE_METHOD_SURFACE] = {6, {STELE_WEIGHTS_GIVEN, {1, 1, 1, 0, 0}}},
    [STELE_METHOD_MESA] = {100, {STELE_WEIGHTS_LETTERS, {0}}},
    [STELE_METHOD_MESA_PAPER] = {5000, {STELE_WEIGHTS_LETTERS, {0}}},
};

static void resolve_method(stele_options *options)
{
    if (options->method == STELE_METHOD_AUTO) options->method = STELE_METHOD_MESA;
    if (options->iterations == STELE_UNSET)
        options->iterations = method_defaults[options->method].iterations;
    if (options->layer_weights.rule == STELE_UNSET)
        options->layer_weights = method_defaults[options->method].layer_weights;
}

static stele_status run(stele_work *work, stele_engine *engine, const stele_outputs *outputs,
                        stele_error *err)
{
    resolve_method(work->options);
    stele_status status = stele_work_read(work, err);
    if (!status) status = stele_work_assess(work, err);
    if (!status && work->damage->area > 0) {
        status = stele_engine_network(&work->network, engine, work->options, err);
        if (!status) status = stele_work_texture(work, err);
        if (status == STELE_ERR_DEVICE) stele_engine_recover(engine);
    }
    if (!status) status = stele_work_write(work, outputs, err);
    return status;
}

stele_status stele_restore(stele_findings **findings, stele_engine *engine,
                           const stele_request *request, const stele_outputs *outputs,
                           const stele_watch *watch, stele_error *err)
{
    stele_work work;
    stele_work_begin(&work, request, watch);
    stele_status status = run(&work, engine, outputs, err);
    work.findings->seconds = stele_now() - work.started;
    *findings = status ? NULL : g_steal_pointer(&work.findings);
    stele_work_end(&work);
    return status;
}
