/* What the service answers. Tests hold this table to openapi.yaml, and try each row with another
 * owner's key. */
#ifndef STELE_SERVER_HTTP_ROUTES_H
#define STELE_SERVER_HTTP_ROUTES_H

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
    STELE_AT_ONCE, /* On the connection's thread, so it must not wait for a disk's sync. */
    STELE_URGENT,  /* On one that never waits for the store, and so must not use it. */
    STELE_ASIDE,   /* On another, where it may take seconds. */
    /* The same, but it, or any thread after it, calls stele_exchange_resume: exactly once, and
     * without waiting for stele_http_stop. */
    STELE_LATER,
} stele_pace;

/* What the request's body is. From STELE_FILE on, it goes to disk and the handler runs aside. */
typedef enum {
    STELE_NO_BODY,
    STELE_DOCUMENT, /* A little JSON. */
    STELE_FILE,
    STELE_EXEMPLARS,
    STELE_QUEUED_JOB,
    STELE_AWAITED_JOB, /* Its result is the reply. */
} stele_route_body;

struct stele_route {
    /* A {name} stands for text up to the next slash or the character that follows it, and a final
     * {path} for all the rest. */
    const char *method, *path;
    stele_audience audience;
    stele_handler *answer; /* NULL where the body makes a job. */
    stele_pace pace;
    stele_route_body body;
    stele_kind kind; /* Of that job. */
    bool is_probe;   /* Its successes are not logged, and a daemon that only works answers it. */
};

/* Ends with a row whose method is NULL. The first row that matches answers. */
extern const stele_route stele_routes[];

/* Sets the exchange's route and parameters, or makes its reply 404 or 405. */
void stele_route_find(stele_exchange *exchange);

/* A GET route of the one job or file that `path` is at or beneath, whose parameter is then the
 * exchange's; or NULL. */
const stele_route *stele_route_find_object(stele_exchange *exchange, const char *path);

#endif
