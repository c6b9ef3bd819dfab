/* For a supervisor, a load balancer and Prometheus. */
#include <inttypes.h>
#include <uv.h>

#include "engine/version.h"
#include "server/http/clients.h"
#include "server/http/stats.h"
#include "server/http/waiting.h"
#include "server/routes/routes.h"

static stele_status get_health(stele_exchange *exchange, stele_error *)
{
    stele_reply_json(exchange, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"));
    return STELE_OK;
}

static stele_status get_readiness(stele_exchange *exchange, stele_error *err)
{
    if (stele_pool_check_ready(exchange->service->pool, err)) return err->status;
    return get_health(exchange, err);
}

static void add_gauge(GString *page, const char *name, const char *help, double value)
{
    stele_prometheus_declare(page, name, "gauge", help);
    g_string_append_printf(page, "%s %.15g\n", name, value);
}

static void add_queue(GString *page, const stele_queue_counts *counts)
{
    stele_prometheus_declare(page, "stele_jobs", "gauge", "Jobs in the queue, of all daemons.");
    for (int kind = 0; kind < STELE_KINDS; kind++)
        for (int status = 0; stele_job_status_names[status]; status++)
            g_string_append_printf(page, "stele_jobs{kind=\"%s\",status=\"%s\"} %" PRId64 "\n",
                                   stele_kind_names[kind], stele_job_status_names[status],
                                   counts->jobs[kind][status]);
    int64_t waited = counts->oldest_waiting ? g_get_real_time() - counts->oldest_waiting : 0;
    add_gauge(page, "stele_oldest_waiting_seconds", "The age of the oldest accepted job.",
              (double)MAX(waited, 0) / G_TIME_SPAN_SECOND);
}

static stele_status get_metrics(stele_exchange *exchange, stele_error *err)
{
    const stele_service *service = exchange->service;
    stele_queue_counts counts;
    if (stele_queue_count(service->queue, &counts, err)) return err->status;
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    GString *page = g_string_new(NULL);
    stele_prometheus_declare(page, "stele_build_info", "gauge", "The release.");
    g_string_append(page, "stele_build_info{version=\"" STELE_VERSION "\"} 1\n");
    add_queue(page, &counts);
    add_gauge(page, "stele_workers_busy", "Jobs that this daemon is running.",
              stele_pool_running(service->pool));
    add_gauge(page, "stele_http_connections", "Open connections.",
              stele_clients_count(service->clients));
    add_gauge(page, "stele_http_waiting", "Event streams, and requests that wait for a job.",
              stele_waiting_count(service->room, NULL));
    add_gauge(page, "process_resident_memory_bytes", "The daemon's, without its workers.",
              (double)resident);
    stele_http_stats_write(page, service->stats);
    stele_reply_bytes(exchange, "text/plain; version=0.0.4; charset=utf-8",
                      g_string_free_to_bytes(page));
    return STELE_OK;
}

const stele_route stele_probe_routes[] = {
    {"GET", "/healthz", STELE_PUBLIC, get_health, STELE_INLINE, .is_probe = true},
    {"GET", "/readyz", STELE_PUBLIC, get_readiness, STELE_INLINE, .is_probe = true},
    {"GET", "/metrics", STELE_KEYED, get_metrics, STELE_INLINE, .is_probe = true},
    {0},
};
