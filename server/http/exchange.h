/* One request and its reply. One thread has it at a time: the connection's, or while that is
 * suspended, the waiting room's. */
#ifndef STELE_SERVER_HTTP_EXCHANGE_H
#define STELE_SERVER_HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "server/http/http.h"

typedef struct stele_route stele_route;
typedef struct stele_intake stele_intake;

typedef struct {
    const stele_service *service;
    struct MHD_Connection *connection;
    const stele_route *route;
    GHashTable *parameters; /* Of the path. */
    const char *owner;      /* Whose request it is; NULL on a public route. */
    stele_job job;          /* The one in the path, or the one that this request made. */
    stele_intake *intake;
    uint64_t received;
    bool was_suspended;
    unsigned status; /* 0 until the reply is ready. */
    struct MHD_Response *response;
} stele_exchange;

/* NULL where the request has no such header. */
const char *stele_exchange_header(const stele_exchange *exchange, const char *name);

/* What stands in the path where the route has {name}. */
const char *stele_exchange_parameter(const stele_exchange *exchange, const char *name);

/* The absolute URL at which a browser or a viewer can GET `path`, and all beneath it, as this
 * request's owner: a signed link, where one is needed. The caller frees it with g_free. */
char *stele_exchange_url(const stele_exchange *exchange, const char *path);

/* Ends a STELE_LATER route's work, once the reply is ready. The exchange may be gone at once. */
void stele_exchange_resume(stele_exchange *exchange);

/* The body's size by Content-Length; 0 where the request does not say. */
uint64_t stele_exchange_length(const stele_exchange *exchange);

/* Calls `read` for each of the query's parameters, until one fails. */
typedef stele_status stele_parameter_reader(void *context, const char *name, const char *value,
                                            stele_error *err);
stele_status stele_exchange_query(const stele_exchange *exchange, stele_parameter_reader *read,
                                  void *context, stele_error *err);

/* Each of these makes the reply ready. Call one, once. */
void stele_reply(stele_exchange *exchange, unsigned status, const char *media_type,
                 struct MHD_Response *response); /* Takes the response. */
void stele_reply_json(stele_exchange *exchange, unsigned status, json_t *body); /* Takes body. */
void stele_reply_error(stele_exchange *exchange, const stele_error *err);
void stele_reply_refusal(stele_exchange *exchange, unsigned status, const char *detail);
void stele_reply_output(stele_exchange *exchange, const char *role); /* Of the exchange's job. */

/* Adds a header to a reply that is ready. */
void stele_reply_header(stele_exchange *exchange, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
