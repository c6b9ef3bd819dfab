/* The HTTP server, on threads of its own. */
#ifndef STELE_SERVER_HTTP_HTTP_H
#define STELE_SERVER_HTTP_HTTP_H

#include "server/http/settings.h"
#include "server/jobs/queue.h"
#include "server/outbound/allowlist.h"
#include "server/worker/pool.h"

typedef struct stele_offload stele_offload;
typedef struct stele_clients stele_clients;
typedef struct stele_http_stats stele_http_stats;
typedef struct stele_route stele_route;
typedef struct stele_waiting_room stele_waiting_room;

/* What requests are answered from. */
typedef struct {
    /* The server borrows these. */
    const stele_route *routes;
    const stele_folder *folder;
    stele_queue *queue;
    stele_pool *pool;
    const stele_allowlist *allowlist;
    stele_http_settings settings;
    bool is_exposed; /* It listens off loopback. */
    bool answers_only_probes;

    /* It makes these itself. */
    stele_offload *offload;
    stele_clients *clients;
    stele_http_stats *stats;
    stele_waiting_room *room;
} stele_service;

typedef struct stele_http stele_http;

/* Takes the listening socket. On success the caller owns *out; on failure it is NULL. */
stele_status stele_http_start(stele_http **out, int listener, stele_service service,
                              stele_error *err);

/* Whether any reply is being made or sent, other than those that wait for news of a job. */
bool stele_http_is_answering(stele_http *http);

/* Tells waiting clients why, closes every connection, and frees the server. Stop the pool first,
 * which ends the errands that requests wait for. Accepts NULL. */
void stele_http_stop(stele_http *http);

#endif
