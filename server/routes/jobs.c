#include "server/routes/jobs.h"

#include <string.h>

#include "api/values.h"
#include "server/routes/await.h"
#include "server/routes/files.h"
#include "server/routes/paging.h"
#include "server/routes/routes.h"

/* The index of `value` among the first `count` names; -1 on failure. */
static int choose(const char *name, const char *value, const char *const *names, int count,
                  stele_error *err)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        if (g_str_equal(names[i], value)) return i;
        g_string_append_printf(choices, "%s%s", i ? ", " : "", names[i]);
    }
    stele_fail(err, STELE_ERR_OPTION, name, "%s takes one of %s, not '%s'", name, choices->str,
               value);
    return -1;
}

static stele_status read_statuses(unsigned *statuses, const char *list, stele_error *err)
{
    g_auto(GStrv) names = g_strsplit(*list ? list : ",", ",", -1);
    for (char **name = names; *name; name++) {
        int status = choose("status", *name, stele_job_status_names, STELE_JOB_DISMISSED + 1, err);
        if (status < 0) return err->status;
        *statuses |= 1U << status;
    }
    return STELE_OK;
}

static stele_status read_time(int64_t *time, const char *name, const char *value, stele_error *err)
{
    /* In a query, the plus sign of a zone has become a blank. */
    g_autofree char *text = g_strdelimit(g_strdup(value), " ", '+');
    if (stele_time_parse(time, text)) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, name,
                      "%s takes a time with its zone, such as 2030-01-31T18:00:00Z, not '%s'", name,
                      value);
}

static stele_status read_filter(void *context, const char *name, const char *value,
                                stele_error *err)
{
    stele_job_filter *filter = context;
    if (g_str_equal(name, "status")) return read_statuses(&filter->statuses, value, err);
    if (g_str_equal(name, "since")) return read_time(&filter->since, name, value, err);
    if (g_str_equal(name, "until")) return read_time(&filter->until, name, value, err);
    if (g_str_equal(name, "kind")) {
        filter->kind = value;
        return choose(name, value, stele_kind_names, STELE_KINDS, err) < 0 ? err->status : STELE_OK;
    }
    if (g_str_equal(name, "needs_review")) {
        int choice = choose(name, value, (const char *[]){"false", "true"}, 2, err);
        filter->needs_review = choice ? 1 : -1;
        return choice < 0 ? err->status : STELE_OK;
    }
    return stele_fail(err, STELE_ERR_OPTION, name,
                      "the list takes status, kind, needs_review, since, until, limit and cursor, "
                      "not '%s'",
                      name);
}

json_t *stele_job_files(const stele_exchange *exchange, const stele_job *job, stele_error *err)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(stele_stored_file));
    if (stele_queue_files(exchange->service->queue, exchange->owner, job->id, files, err))
        return NULL;
    json_t *inputs = json_array(), *outputs = json_array();
    for (unsigned i = 0; i < files->len; i++) {
        const stele_stored_file *file = &g_array_index(files, stele_stored_file, i);
        bool is_input = file->direction == STELE_INPUT;
        /* It may have succeeded since it was read. */
        if (!is_input && job->status != STELE_JOB_SUCCESSFUL) break;
        json_array_append_new(is_input ? inputs : outputs,
                              json_pack("{s:s, s:s, s:s, s:I}", "role", file->role,
                                        is_input ? "name" : "media_type",
                                        is_input ? file->name : file->media_type, "hash",
                                        file->hash, "size", (json_int_t)file->size));
    }
    return json_pack("{s:o, s:o}", "inputs", inputs, "outputs", outputs);
}

/* NULL on failure. */
static json_t *describe(const stele_exchange *exchange, const stele_job *job, stele_error *err)
{
    json_auto_t *files = stele_job_files(exchange, job, err);
    json_t *document = files ? stele_job_json(job) : NULL;
    json_object_update(document, files);
    return document;
}

static stele_status list_jobs(stele_exchange *exchange, stele_error *err)
{
    stele_job_filter filter = {.owner = exchange->owner};
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(stele_job));
    if (stele_page_read(&filter.page, exchange, read_filter, &filter, err) ||
        stele_queue_list(exchange->service->queue, &filter, jobs, err))
        return err->status;
    json_t *list = json_array();
    for (unsigned i = 0; i < jobs->len; i++) {
        const stele_job *job = &g_array_index(jobs, stele_job, i);
        json_t *document = describe(exchange, job, err); /* It may just have been deleted. */
        json_array_append_new(list, document ? document : stele_job_json(job));
    }
    stele_job last = jobs->len > 1 ? g_array_index(jobs, stele_job, jobs->len - 2) : (stele_job){0};
    stele_page_reply(exchange, &filter.page, "jobs", list, last.created, last.id);
    return STELE_OK;
}

stele_status stele_reply_job(stele_exchange *exchange, unsigned status, stele_error *err)
{
    json_t *document = describe(exchange, &exchange->job, err);
    if (!document) return err->status;
    stele_reply_json(exchange, status, document);
    return STELE_OK;
}

static stele_status get_job(stele_exchange *exchange, stele_error *)
{
    stele_await_job(exchange);
    return STELE_OK;
}

/* The one that the path's last segment names. */
static stele_status get_output(stele_exchange *exchange, stele_error *err)
{
    return stele_reply_output(exchange, strrchr(exchange->path, '/') + 1, err);
}

static stele_status cancel_job(stele_exchange *exchange, stele_error *err)
{
    if (stele_queue_cancel(exchange->service->queue, exchange->owner, exchange->job.id,
                           &exchange->job, err))
        return err->status;
    return stele_reply_job(exchange, MHD_HTTP_OK, err);
}

static stele_status delete_job(stele_exchange *exchange, stele_error *err)
{
    if (stele_queue_delete(exchange->service->queue, exchange->owner, exchange->job.id, err))
        return err->status;
    stele_reply_empty(exchange, MHD_HTTP_NO_CONTENT);
    return STELE_OK;
}

const stele_route stele_job_routes[] = {
    {"GET", "/v1/jobs", STELE_KEYED, .answer = list_jobs},
    {"GET", "/v1/jobs/{id}", STELE_OWN_JOB, .answer = get_job, STELE_INLINE},
    {"DELETE", "/v1/jobs/{id}", STELE_OWN_JOB, .answer = delete_job},
    {"POST", "/v1/jobs/{id}/cancel", STELE_OWN_JOB, .answer = cancel_job, STELE_URGENT},
    {"GET", "/v1/jobs/{id}/result", STELE_OWN_JOB, .answer = get_output},
    {"GET", "/v1/jobs/{id}/report", STELE_OWN_JOB, .answer = get_output},
    {"GET", "/v1/jobs/{id}/mask", STELE_OWN_JOB, .answer = get_output},
    {"GET", "/v1/jobs/{id}/marked", STELE_OWN_JOB, .answer = get_output},
    {0},
};
