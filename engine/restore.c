#include "engine/restore.h"

#include "engine/work.h"

enum { MESA_STEPS = 100, PAPER_STEPS = 5000 };

static void resolve_method(stele_options *options)
{
    if (options->method == STELE_METHOD_AUTO) options->method = STELE_METHOD_MESA;
    if (options->iterations == STELE_UNSET)
        options->iterations = options->method == STELE_METHOD_MESA ? MESA_STEPS : PAPER_STEPS;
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
