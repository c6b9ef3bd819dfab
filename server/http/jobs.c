/* The routes that read, cancel and delete jobs. */
#include <string.h>

#include "server/http/handlers.h"
#include "server/http/routes.h"

enum { DEFAULT_LISTED = 100, MAX_LISTED = 1000 };

static stele_status read_limit(void *limit, const char *name, const char *value, stele_error *err)
{
    if (!g_str_equal(name, "limit"))
        return stele_fail(err, STELE_ERR_OPTION, name, "the list takes only limit, not '%s'", name);
    if (g_ascii_string_to_unsigned(value, 10, 1, MAX_LISTED, limit, NULL)) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, name,
                      "limit takes a whole number from 1 to %d, not '%s'", MAX_LISTED, value);
}

void stele_list_jobs(stele_exchange *exchange)
{
    stele_error err;
    guint64 limit = DEFAULT_LISTED;
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(stele_job));
    if (stele_exchange_query(exchange, read_limit, &limit, &err) ||
        stele_queue_list(exchange->service->queue, &(stele_job_filter){"", .limit = (int)limit},
                         jobs, &err)) {
        stele_reply_error(exchange, &err);
        return;
    }
    json_t *list = json_array();
    for (unsigned i = 0; i < jobs->len; i++)
        json_array_append_new(list, stele_job_json(&g_array_index(jobs, stele_job, i)));
    stele_reply_json(exchange, MHD_HTTP_OK, json_pack("{s:o}", "jobs", list));
}

void stele_get_job(stele_exchange *exchange)
{
    stele_error err;
    stele_job job;
    if (stele_queue_find(exchange->service->queue, "", exchange->job.id, &job, &err))
        stele_reply_error(exchange, &err);
    else
        stele_reply_json(exchange, MHD_HTTP_OK, stele_job_json(&job));
}

void stele_get_output(stele_exchange *exchange)
{
    stele_reply_output(exchange, strrchr(exchange->route->path, '/') + 1);
}

void stele_cancel_job(stele_exchange *exchange)
{
    stele_error err;
    if (stele_queue_cancel(exchange->service->queue, "", exchange->job.id, &err))
        stele_reply_error(exchange, &err);
    else
        stele_get_job(exchange);
}

void stele_delete_job(stele_exchange *exchange)
{
    stele_error err;
    if (stele_queue_delete(exchange->service->queue, "", exchange->job.id, &err))
        stele_reply_error(exchange, &err);
    else
        stele_reply(exchange, MHD_HTTP_NO_CONTENT, NULL,
                    MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}
