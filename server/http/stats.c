#include "server/http/stats.h"

#include <inttypes.h>
#include <netdb.h>
#include <uv.h>

#include "api/values.h"
#include "engine/version.h"
#include "server/http/clients.h"
#include "server/http/handlers.h"
#include "server/http/routes.h"
#include "server/http/waiting.h"
#include "server/log.h"

static const double bounds[] = {0.001, 0.005, 0.02, 0.1, 0.5, 2, 10, 60, 600};

enum { BOUNDS = G_N_ELEMENTS(bounds), STATUSES = 600 };

typedef struct {
    uint64_t answered[STATUSES]; /* Status 0 is for a client that left first. */
    uint64_t within[BOUNDS], count;
    double seconds;
} tally;

struct stele_http_stats {
    GMutex lock;
    size_t route_count;
    tally *tallies; /* One for each route, and then one for the requests that had none. */
};

stele_http_stats *stele_http_stats_open(void)
{
    stele_http_stats *stats = g_new0(stele_http_stats, 1);
    g_mutex_init(&stats->lock);
    while (stele_routes[stats->route_count].method)
        stats->route_count++;
    stats->tallies = g_new0(tally, stats->route_count + 1);
    return stats;
}

void stele_http_stats_close(stele_http_stats *stats)
{
    g_mutex_clear(&stats->lock);
    g_free(stats->tallies);
    g_free(stats);
}

static void log_exchange(const stele_exchange *exchange, double seconds, bool whole)
{
    const struct sockaddr *address =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    char client[NI_MAXHOST] = "";
    getnameinfo(address, sizeof(struct sockaddr_in6), client, sizeof client, NULL, 0,
                NI_NUMERICHOST);
    const char *key = exchange->key.is_valid && exchange->key.name[0] ? exchange->key.name : NULL;
    json_t *members = json_pack(
        "{s:s, s:o, s:o, s:i, s:f, s:s, s:s*, s:s*, s:o*, s:o*}", "request_id", exchange->id,
        "method", stele_text_json(exchange->method), "path", stele_text_json(exchange->path),
        "status", (int)exchange->status, "seconds", seconds, "client", client, "key", key, "job",
        exchange->job.id[0] ? exchange->job.id : NULL, "problem", json_incref(exchange->problem),
        "cut_short", whole ? NULL : json_true());
    stele_log_with(members, "%s %s %u", exchange->method, exchange->path, exchange->status);
}

void stele_http_stats_record(const stele_exchange *exchange, bool whole)
{
    stele_http_stats *stats = exchange->service->stats;
    const stele_route *route = exchange->route;
    double seconds = (double)(g_get_monotonic_time() - exchange->began) / G_TIME_SPAN_SECOND;
    g_mutex_lock(&stats->lock);
    tally *own = &stats->tallies[route ? (size_t)(route - stele_routes) : stats->route_count];
    own->answered[exchange->status]++;
    own->count++;
    own->seconds += seconds;
    for (int i = 0; i < BOUNDS; i++)
        own->within[i] += seconds <= bounds[i];
    g_mutex_unlock(&stats->lock);
    if (!route || !route->is_probe || exchange->status != MHD_HTTP_OK)
        log_exchange(exchange, seconds, whole);
}

static void declare(GString *page, const char *name, const char *type, const char *help)
{
    g_string_append_printf(page, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void add_gauge(GString *page, const char *name, const char *help, double value)
{
    declare(page, name, "gauge", help);
    g_string_append_printf(page, "%s %.15g\n", name, value);
}

static void add_counts(GString *page, const char *labels, const tally *tally)
{
    for (int status = 0; status < STATUSES; status++)
        if (tally->answered[status])
            g_string_append_printf(page,
                                   "stele_http_requests_total{%s,status=\"%d\"} %" PRIu64 "\n",
                                   labels, status, tally->answered[status]);
}

#define DURATION "stele_http_request_duration_seconds"

static void add_durations(GString *page, const char *labels, const tally *tally)
{
    for (int i = 0; i < BOUNDS; i++)
        g_string_append_printf(page, DURATION "_bucket{%s,le=\"%g\"} %" PRIu64 "\n", labels,
                               bounds[i], tally->within[i]);
    g_string_append_printf(page, DURATION "_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", labels,
                           tally->count);
    g_string_append_printf(page, DURATION "_sum{%s} %.6f\n", labels, tally->seconds);
    g_string_append_printf(page, DURATION "_count{%s} %" PRIu64 "\n", labels, tally->count);
}

/* Labels hold the route's pattern, never the path, which would name jobs. */
static void add_routes(GString *page, stele_http_stats *stats,
                       void (*add)(GString *, const char *labels, const tally *))
{
    g_mutex_lock(&stats->lock);
    for (size_t i = 0; i <= stats->route_count; i++) {
        const stele_route *route = &stele_routes[i];
        g_autofree char *labels =
            g_strdup_printf("method=\"%s\",route=\"%s\"", route->method ? route->method : "other",
                            route->method ? route->path : "other");
        if (stats->tallies[i].count) add(page, labels, &stats->tallies[i]);
    }
    g_mutex_unlock(&stats->lock);
}

static void add_queue(GString *page, const stele_queue_counts *counts)
{
    declare(page, "stele_jobs", "gauge", "Jobs in the queue, of all daemons.");
    for (int kind = 0; kind < STELE_KINDS; kind++)
        for (int status = 0; stele_job_status_names[status]; status++)
            g_string_append_printf(page, "stele_jobs{kind=\"%s\",status=\"%s\"} %" PRId64 "\n",
                                   stele_kind_names[kind], stele_job_status_names[status],
                                   counts->jobs[kind][status]);
    int64_t waited = counts->oldest_waiting ? g_get_real_time() - counts->oldest_waiting : 0;
    add_gauge(page, "stele_oldest_waiting_seconds", "The age of the oldest accepted job.",
              (double)MAX(waited, 0) / G_TIME_SPAN_SECOND);
}

void stele_get_metrics(stele_exchange *exchange)
{
    const stele_service *service = exchange->service;
    stele_error err;
    stele_queue_counts counts;
    if (stele_queue_count(service->queue, &counts, &err)) {
        stele_reply_error(exchange, &err);
        return;
    }
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    GString *page = g_string_new(NULL);
    declare(page, "stele_build_info", "gauge", "The release.");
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
    declare(page, "stele_http_requests_total", "counter", "Requests that are over.");
    add_routes(page, service->stats, add_counts);
    declare(page, DURATION, "histogram", "From a request's headers to the end of its reply.");
    add_routes(page, service->stats, add_durations);
    stele_reply_text(exchange, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8",
                     g_string_free(page, FALSE));
}
