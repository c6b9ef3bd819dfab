/* One task: from its message to files in its staging folder. */
#include <glib.h>
#include <unistd.h>

#include "api/archive/previews.h"
#include "api/metrics.h"
#include "api/report.h"
#include "api/save.h"
#include "engine/kinds.h"
#include "server/worker/worker.h"

/* Each kind writes those that it has. */
enum { RESULT, REPORT, MASK, MARKED, PREVIEWS, OUTPUTS };
static const char *const output_roles[OUTPUTS] = {"result", "report", "mask", "marked", "previews"};

static const char *text_of(const json_t *object, const char *name)
{
    return json_string_value(json_object_get(object, name));
}

/* During an upgrade, a later release may have accepted the job. */
static stele_status fail_unknown(const char *what, const char *name, stele_error *err)
{
    return stele_fail(err, STELE_ERR_UNSUPPORTED, NULL,
                      "this worker's release has no %s called '%s'", what, name);
}

static stele_status read_options(stele_options *options, json_t *task, stele_error *err)
{
    stele_options_init(options);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(task, "options"), name, value)
    {
        if (stele_options_set(options, name, json_string_value(value), err)) return err->status;
    }
    const char *backbone = text_of(task, "backbone");
    return *backbone ? stele_options_set(options, "backbone", backbone, err) : STELE_OK;
}

/* The request borrows from the task, *exemplars and `paths`. */
static stele_status read_files(stele_request *request, const json_t *task, stele_file **exemplars,
                               GPtrArray *paths, stele_error *err)
{
    const json_t *files = json_object_get(task, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *entry = json_array_get(files, i);
        char *path = g_build_filename(text_of(task, "blobs"), text_of(entry, "hash"), NULL);
        g_ptr_array_add(paths, path);
        stele_file file = {.path = path, .name = text_of(entry, "name")};
        const stele_input *input = stele_input_find(text_of(entry, "role"));
        if (!input) return fail_unknown("input", text_of(entry, "role"), err);
        stele_request_give(request, exemplars, input, file);
    }
    return STELE_OK;
}

static json_t *list_outputs(const stele_findings *findings, char *const *paths)
{
    const char *media_types[OUTPUTS] = {findings->media_type, "application/json", "image/png",
                                        "image/png", "application/json"};
    json_auto_t *files = json_array();
    for (int i = 0; i < OUTPUTS; i++) {
        if (access(paths[i], F_OK) != 0) continue;
        json_array_append_new(
            files, json_pack("{s:s, s:s}", "role", output_roles[i], "media_type", media_types[i]));
    }
    return json_pack("{s:b, s:O}", "needs_review", findings->needs_review, "files", files);
}

static stele_status save_documents(const stele_findings *findings, char *const *paths,
                                   stele_error *err)
{
    json_auto_t *report = stele_report_json(findings);
    stele_status status = stele_json_save(json_incref(report), paths[REPORT], "report", err);
    if (!status && findings->kind == STELE_KIND_EVALUATE)
        status = stele_json_save(stele_evaluation_json(report), paths[RESULT], "output", err);
    if (!status && findings->previews)
        status = stele_json_save(stele_previews_json(findings->previews), paths[PREVIEWS],
                                 "previews", err);
    return status;
}

stele_status stele_task_run(json_t **done, stele_engine *engine, json_t *task,
                            const stele_watch *watch, stele_error *err)
{
    stele_kind kind = stele_kind_find(text_of(task, "kind"));
    if (kind == STELE_KINDS) return fail_unknown("kind of job", text_of(task, "kind"), err);
    stele_request request = {0};
    if (read_options(&request.options, task, err)) return err->status;
    g_autofree stele_file *exemplars = NULL;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    if (read_files(&request, task, &exemplars, inputs, err)) return err->status;

    char *paths[OUTPUTS];
    for (int i = 0; i < OUTPUTS; i++)
        paths[i] = g_build_filename(text_of(task, "staging"), output_roles[i], NULL);
    stele_outputs outputs = {
        .picture = paths[RESULT], .mask = paths[MASK], .marked = paths[MARKED], .previews = true};

    stele_findings *findings = NULL;
    stele_status status =
        stele_kind_runners[kind](&findings, engine, &request, &outputs, watch, err);
    if (!status) status = save_documents(findings, paths, err);
    if (!status) *done = list_outputs(findings, paths);

    stele_findings_free(findings);
    for (int i = 0; i < OUTPUTS; i++)
        g_free(paths[i]);
    return status;
}
