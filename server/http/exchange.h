/* One request and its reply. One thread has it at a time: the connection's, or while that is
 * suspended, the one that will resume it. */
#ifndef STELE_SERVER_HTTP_EXCHANGE_H
#define STELE_SERVER_HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "api/link.h"
#include "server/http/http.h"
#include "server/jobs/keys.h"

typedef struct stele_exchange stele_exchange;
typedef struct stele_intake stele_intake;
typedef struct stele_waiter stele_waiter;

/* Makes the reply ready, or leaves it pending; or fails, and the problem is then the reply. */
typedef stele_status stele_handler(stele_exchange *exchange, stele_error *err);

/* A reply that waits for something. Both are called on the connection's thread. */
typedef struct {
    /* Makes the reply ready; or suspends the connection and gives true, to be called again. */
    bool (*advance)(stele_exchange *);
    void (*abandon)(stele_exchange *); /* If the client leaves between calls. May be NULL. */
} stele_pending_reply;

struct stele_exchange {
    const stele_service *service;
    struct MHD_Connection *connection;
    char *id, *method, *target;
    int64_t began;    /* On the monotonic clock. */
    const char *path; /* The target, less a link's token. */
    const stele_route *route;
    GHashTable *parameters; /* Of the path. */

    stele_signed_link link; /* Its path is NULL unless the request came by one. */
    stele_key key;
    const char *owner;      /* Whose request it is; NULL on a public route. */
    stele_job job;          /* The one in the path, or the one that this request made. */
    stele_stored_file file; /* The one in the path. */

    uint64_t received;
    stele_intake *intake;
    GString *document;
    stele_handler *handler; /* The latest to be run for it. */
    const stele_pending_reply *pending;
    int64_t waits_until; /* For its job, on the monotonic clock; 0 for no wait. */
    stele_waiter *waiter;

    unsigned status; /* 0 until the reply is ready. */
    struct MHD_Response *response;
    json_t *problem; /* The reply, where it is one. */
};

/* NULL where the request has no such header. */
const char *stele_exchange_header(const stele_exchange *exchange, const char *name);

/* What stands in the path where the route has {name}. */
const char *stele_exchange_parameter(const stele_exchange *exchange, const char *name);

/* Runs exchange->handler, and replies with any failure. Returns whether there was none. */
bool stele_exchange_run(stele_exchange *exchange);

/* Gives the exchange back to its connection's thread, so it may be gone at once. */
void stele_exchange_resume(stele_exchange *exchange);

/* The body's size by Content-Length; 0 where the request does not say. */
uint64_t stele_exchange_length(const stele_exchange *exchange);

/* A STELE_DOCUMENT route's body, which the caller owns; NULL on failure. */
json_t *stele_exchange_document(const stele_exchange *exchange, stele_error *err);

/* Calls `read` for each of the query's parameters, until one fails. */
typedef stele_status stele_parameter_reader(void *context, const char *name, const char *value,
                                            stele_error *err);
stele_status stele_exchange_query(const stele_exchange *exchange, stele_parameter_reader *read,
                                  void *context, stele_error *err);

#endif
