/* The HTTP server, on threads of its own. */
#ifndef STELE_SERVER_HTTP_HTTP_H
#define STELE_SERVER_HTTP_HTTP_H

#include "server/jobs/queue.h"
#include "server/worker/pool.h"

/* What requests are answered from. The server borrows all of these. */
typedef struct {
    const stele_folder *folder;
    stele_queue *queue;
    const stele_pool *pool;
} stele_service;

typedef struct stele_http stele_http;

/* Takes the listening socket. On success the caller owns *out; on failure it is NULL. */
stele_status stele_http_start(stele_http **out, int listener, stele_service service,
                              stele_error *err);

/* Answers the clients whose job has finished, and cancels the jobs of those who have left.
 * Call it whenever the queue has changed, and a few times a second. */
void stele_http_review(stele_http *http);

/* Tells waiting clients why, closes every connection, and frees the server. Accepts NULL. */
void stele_http_stop(stele_http *http);

#endif
