#include "server/http/routes.h"

#include <string.h>

#include "api/contract.h"
#include "engine/models/models.h"

enum { DEFAULT_LISTED = 100, MAX_LISTED = 1000 };

static void get_index(stele_exchange *exchange)
{
    stele_reply_json(exchange, MHD_HTTP_OK, stele_index_json());
}

static void get_contract(stele_exchange *exchange)
{
    stele_reply(exchange, MHD_HTTP_OK, "application/yaml",
                MHD_create_response_from_buffer(strlen(stele_openapi), (void *)stele_openapi,
                                                MHD_RESPMEM_PERSISTENT));
}

static void get_health(stele_exchange *exchange)
{
    stele_reply_json(exchange, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"));
}

static void get_readiness(stele_exchange *exchange)
{
    stele_error err;
    const char *backbone = NULL;
    if (stele_backbone_choose(&backbone, NULL, &err))
        stele_reply_error(exchange, &err);
    else if (!stele_pool_is_ready(exchange->service->pool))
        stele_reply_refusal(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "no worker is running yet");
    else
        get_health(exchange);
}

static stele_status read_limit(void *limit, const char *name, const char *value, stele_error *err)
{
    if (!g_str_equal(name, "limit"))
        return stele_fail(err, STELE_ERR_OPTION, name, "the list takes only limit, not '%s'", name);
    if (g_ascii_string_to_unsigned(value, 10, 1, MAX_LISTED, limit, NULL)) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, name,
                      "limit takes a whole number from 1 to %d, not '%s'", MAX_LISTED, value);
}

static void list_jobs(stele_exchange *exchange)
{
    stele_error err;
    guint64 limit = DEFAULT_LISTED;
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(stele_job));
    if (stele_exchange_query(exchange, read_limit, &limit, &err) ||
        stele_queue_list(exchange->service->queue, (int)limit, jobs, &err)) {
        stele_reply_error(exchange, &err);
        return;
    }
    json_t *list = json_array();
    for (unsigned i = 0; i < jobs->len; i++)
        json_array_append_new(list, stele_job_json(&g_array_index(jobs, stele_job, i)));
    stele_reply_json(exchange, MHD_HTTP_OK, json_pack("{s:o}", "jobs", list));
}

static void get_job(stele_exchange *exchange)
{
    stele_error err;
    stele_job job;
    if (stele_queue_find(exchange->service->queue, exchange->job, &job, &err))
        stele_reply_error(exchange, &err);
    else
        stele_reply_json(exchange, MHD_HTTP_OK, stele_job_json(&job));
}

static void get_output(stele_exchange *exchange)
{
    stele_reply_output(exchange, strrchr(exchange->route->path, '/') + 1);
}

static void cancel_job(stele_exchange *exchange)
{
    stele_error err;
    if (stele_queue_cancel(exchange->service->queue, exchange->job, &err))
        stele_reply_error(exchange, &err);
    else
        get_job(exchange);
}

static void delete_job(stele_exchange *exchange)
{
    stele_error err;
    if (stele_queue_delete(exchange->service->queue, exchange->job, &err))
        stele_reply_error(exchange, &err);
    else
        stele_reply(exchange, MHD_HTTP_NO_CONTENT, NULL,
                    MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

const stele_route stele_routes[] = {
    {"POST", "/v1/restore", .job = STELE_AWAITS_JOB},
    {"POST", "/v1/align", .job = STELE_AWAITS_JOB, .kind = STELE_KIND_ALIGN},
    {"POST", "/v1/jobs", .job = STELE_QUEUES_JOB},
    {"GET", "/v1/jobs", .answer = list_jobs},
    {"GET", "/v1/jobs/{id}", .answer = get_job},
    {"DELETE", "/v1/jobs/{id}", .answer = delete_job},
    {"POST", "/v1/jobs/{id}/cancel", .answer = cancel_job},
    {"GET", "/v1/jobs/{id}/result", .answer = get_output},
    {"GET", "/v1/jobs/{id}/report", .answer = get_output},
    {"GET", "/v1/jobs/{id}/mask", .answer = get_output},
    {"GET", "/v1/jobs/{id}/marked", .answer = get_output},
    {"GET", "/healthz", .answer = get_health},
    {"GET", "/readyz", .answer = get_readiness},
    {"GET", "/openapi.yaml", .answer = get_contract},
    {"GET", "/", .answer = get_index},
    {0},
};

static bool matches(const char *pattern, const char *path, char id[STELE_JOB_ID_SIZE])
{
    const char *hole = strstr(pattern, "{id}");
    if (!hole) return g_str_equal(pattern, path);
    size_t before = (size_t)(hole - pattern);
    if (strncmp(pattern, path, before) != 0) return false;
    size_t length = strspn(path + before, G_CSET_a_2_z G_CSET_DIGITS "-");
    if (!length || length >= STELE_JOB_ID_SIZE) return false;
    g_strlcpy(id, path + before, length + 1);
    return g_str_equal(hole + strlen("{id}"), path + before + length);
}

void stele_route_find(stele_exchange *exchange, const char *method, const char *path)
{
    const char *wanted = g_str_equal(method, "HEAD") ? "GET" : method;
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const stele_route *route = stele_routes; route->method; route++) {
        if (!matches(route->path, path, exchange->job)) continue;
        if (g_str_equal(route->method, wanted)) {
            exchange->route = route;
            return;
        }
        g_string_append_printf(allowed, "%s%s%s", allowed->len ? ", " : "", route->method,
                               g_str_equal(route->method, "GET") ? ", HEAD" : "");
    }
    if (!allowed->len) {
        stele_reply_refusal(exchange, MHD_HTTP_NOT_FOUND,
                            "nothing is at this path; /openapi.yaml lists the routes");
        return;
    }
    g_autofree char *detail = g_strdup_printf("%s takes %s", path, allowed->str);
    stele_reply_refusal(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, detail);
    stele_reply_header(exchange, "Allow", "%s", allowed->str);
}
