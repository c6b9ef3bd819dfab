#include "engine/restore.h"

#include <stdlib.h>

#include "engine/task.h"

enum { MESA_STEPS = 100, PAPER_STEPS = 5000 };

static void resolve_method(stele_options *options)
{
    if (options->method == STELE_METHOD_AUTO) options->method = STELE_METHOD_MESA;
    if (options->iterations == STELE_UNSET)
        options->iterations = options->method == STELE_METHOD_MESA ? MESA_STEPS : PAPER_STEPS;
}

static stele_status run(stele_task *task, stele_engine *engine, const stele_outputs *outputs,
                        stele_error *err)
{
    resolve_method(task->options);
    stele_status status = stele_task_read(task, err);
    if (!status) status = stele_task_assess(task, err);
    if (!status && task->damage->area > 0) {
        status = stele_engine_network(&task->network, engine, task->options, err);
        if (!status) status = stele_task_texture(task, err);
        if (status == STELE_ERR_DEVICE) stele_engine_recover(engine);
    }
    if (!status) status = stele_task_write(task, outputs, err);
    return status;
}

stele_status stele_restore(stele_findings **findings, stele_engine *engine,
                           const stele_request *request, const stele_outputs *outputs,
                           const stele_watch *watch, stele_error *err)
{
    stele_task task = {.request = request, .watch = watch, .started = stele_now()};
    task.findings = g_new0(stele_findings, 1);
    task.options = &task.findings->options;
    *task.options = request->options;

    stele_status status = run(&task, engine, outputs, err);
    task.findings->seconds = stele_now() - task.started;

    free(task.pixels);
    stele_survey_release(&task.survey);
    stele_region_free(task.damage);
    stele_picture_close(task.picture);
    if (status) stele_findings_free(g_steal_pointer(&task.findings));
    *findings = task.findings;
    return status;
}
