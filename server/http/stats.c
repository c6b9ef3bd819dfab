#include "server/http/stats.h"

#include <inttypes.h>
#include <netdb.h>

#include "api/values.h"
#include "server/http/router.h"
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
    const stele_route *routes;
    size_t route_count;
    tally *tallies; /* One for each route, and then one for the requests that had none. */
};

stele_http_stats *stele_http_stats_open(const stele_route *routes)
{
    stele_http_stats *stats = g_new0(stele_http_stats, 1);
    g_mutex_init(&stats->lock);
    stats->routes = routes;
    while (routes[stats->route_count].method)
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
    tally *own = &stats->tallies[route ? (size_t)(route - stats->routes) : stats->route_count];
    own->answered[exchange->status]++;
    own->count++;
    own->seconds += seconds;
    for (int i = 0; i < BOUNDS; i++)
        own->within[i] += seconds <= bounds[i];
    g_mutex_unlock(&stats->lock);
    if (!route || !route->is_probe || exchange->status != MHD_HTTP_OK)
        log_exchange(exchange, seconds, whole);
}

void stele_prometheus_declare(GString *page, const char *name, const char *type, const char *help)
{
    g_string_append_printf(page, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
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
        const stele_route *route = &stats->routes[i];
        g_autofree char *labels =
            g_strdup_printf("method=\"%s\",route=\"%s\"", route->method ? route->method : "other",
                            route->method ? route->path : "other");
        if (stats->tallies[i].count) add(page, labels, &stats->tallies[i]);
    }
    g_mutex_unlock(&stats->lock);
}

void stele_http_stats_write(GString *page, stele_http_stats *stats)
{
    stele_prometheus_declare(page, "stele_http_requests_total", "counter",
                             "Requests that are over.");
    add_routes(page, stats, add_counts);
    stele_prometheus_declare(page, DURATION, "histogram",
                             "From a request's headers to the end of its reply.");
    add_routes(page, stats, add_durations);
}
