#include "api/job.h"

#include <glib.h>

#include "api/problem.h"
#include "api/values.h"
#include "engine/request.h"

const char *const stele_job_status_names[] = {"accepted", "running",   "successful",
                                              "failed",   "dismissed", NULL};

static json_t *progress_json(const stele_job *job)
{
    const stele_job_progress *progress = &job->progress;
    const char *stage = progress->stage[0] ? progress->stage : "starting";
    if (job->status == STELE_JOB_ACCEPTED) stage = "queued";
    if (stele_job_is_finished(job)) stage = "finished";
    return json_pack("{s:s, s:i, s:i}", "stage", stage, "done", progress->done, "total",
                     progress->total);
}

static void add_link(json_t *links, const stele_job *job, const char *name)
{
    json_object_set_new(links, name, json_sprintf("/v1/jobs/%s/%s", job->id, name));
}

static json_t *links_json(const stele_job *job)
{
    json_t *links = json_pack("{s:s+}", "self", "/v1/jobs/", job->id);
    add_link(links, job, "events");
    if (!stele_job_is_finished(job)) add_link(links, job, "cancel");
    if (job->status != STELE_JOB_SUCCESSFUL) return links;
    add_link(links, job, "result");
    add_link(links, job, "report");
    if (!g_str_equal(job->kind, stele_kind_names[STELE_KIND_RESTORE])) return links;
    add_link(links, job, "mask");
    add_link(links, job, "marked");
    add_link(links, job, "bag");
    json_object_set_new(links, "html", json_sprintf("/v1/jobs/%s/report.html", job->id));
    json_object_set_new(links, "manifest", json_sprintf("/v1/jobs/%s/iiif/manifest.json", job->id));
    return links;
}

json_t *stele_job_json(const stele_job *job)
{
    json_t *json = json_object();
    json_object_set_new(json, "id", json_string(job->id));
    json_object_set_new(json, "kind", json_string(job->kind));
    json_object_set_new(json, "status", json_string(stele_job_status_names[job->status]));
    json_object_set_new(json, "progress", progress_json(job));
    json_object_set_new(json, "created", stele_time_json(job->created));
    json_object_set_new(json, "started", stele_time_json(job->started));
    json_object_set_new(json, "finished", stele_time_json(job->finished));
    json_object_set_new(json, "expires", stele_time_json(job->expires));
    json_object_set_new(json, "deadline", stele_time_json(job->deadline));
    json_object_set_new(json, "priority", json_integer(job->priority));
    json_object_set_new(json, "attempts", json_integer(job->attempts));
    json_object_set_new(json, "backbone",
                        *job->backbone ? json_string(job->backbone) : json_null());
    json_object_set_new(json, "needs_review", json_boolean(job->needs_review));
    if (job->error.status) json_object_set_new(json, "error", stele_problem_json(&job->error));
    json_object_set_new(json, "links", links_json(job));
    return json;
}
