/* What a route is, and finding a request's. The routes themselves are in server/routes/. */
#ifndef STELE_SERVER_HTTP_ROUTER_H
#define STELE_SERVER_HTTP_ROUTER_H

#include "server/http/exchange.h"

/* Who may ask. It is settled before the handler runs. */
typedef enum {
    STELE_NOBODY,   /* So a row that does not say is refused. */
    STELE_PUBLIC,   /* Anyone: the answer holds nobody's data. */
    STELE_KEYED,    /* Any key. The handler keeps to what exchange->owner has. */
    STELE_OWN_JOB,  /* The owner of the job {id}, which is then exchange->job. */
    STELE_OWN_FILE, /* Whoever has the file {hash} in an upload, a collection or a job. */
} stele_audience;

/* Where the handler runs. */
typedef enum {
    STELE_OFFLOADED, /* On a thread where it may take seconds, so a row need not say. */
    STELE_INLINE,    /* On the connection's own: it may read the database, but no more. */
    STELE_URGENT,    /* On one that never waits for the store, and so must not use it. */
    /* As the first; but if it succeeds, any thread may make the reply ready later, and then calls
     * stele_exchange_resume: exactly once, and without waiting for stele_http_stop. */
    STELE_ASYNCHRONOUS,
} stele_threading;

/* What the request's body is. From STELE_FILE on, it goes to disk, so the row must be offloaded. */
typedef enum {
    STELE_NO_BODY,
    STELE_DOCUMENT, /* A little JSON. */
    STELE_FILE,
    STELE_EXEMPLARS,
    STELE_JOB_INPUTS,
} stele_route_body;

/* A table of them ends with a row whose method is NULL. The first row that matches answers. */
struct stele_route {
    /* A {name} stands for text up to the next slash or the character that follows it, and a final
     * {path} for all the rest. */
    const char *method, *path;
    stele_audience audience;
    stele_handler *answer;
    stele_threading threading;
    stele_route_body body;
    stele_kind kind; /* Of the job, for STELE_JOB_INPUTS. */
    bool is_probe;   /* Its successes are not logged, and a daemon that only works answers it. */
};

/* Sets the exchange's route and parameters, or makes its reply 404 or 405. */
void stele_route_find(stele_exchange *exchange);

/* A GET route of the one job or file that `path` is at or beneath, whose parameter is then the
 * exchange's; or NULL. */
const stele_route *stele_route_find_object(stele_exchange *exchange, const char *path);

#endif
