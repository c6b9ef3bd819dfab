/* One request and its reply. One thread has it at a time: the connection's, or while that is
 * suspended, the one that will resume it. */
#ifndef STELE_SERVER_HTTP_EXCHANGE_H
#define STELE_SERVER_HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "api/link.h"
#include "server/http/http.h"
#include "server/jobs/keys.h"

typedef struct stele_exchange stele_exchange;
typedef struct stele_route stele_route;
typedef struct stele_intake stele_intake;
typedef struct stele_waiter stele_waiter;

/* Makes the exchange's reply ready. */
typedef void stele_handler(stele_exchange *exchange);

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
    stele_handler *work; /* The latest to be run for it. */
    int64_t waits_from;  /* When its wait for the job began. */
    stele_waiter *waiter;
    bool is_repeatable; /* It has an Idempotency-Key. */

    unsigned status; /* 0 until the reply is ready. */
    struct MHD_Response *response;
    json_t *problem; /* The reply, where it is one. */
};

/* NULL where the request has no such header. */
const char *stele_exchange_header(const stele_exchange *exchange, const char *name);

/* What stands in the path where the route has {name}. */
const char *stele_exchange_parameter(const stele_exchange *exchange, const char *name);

/* The absolute URL at which a browser or a viewer can GET `path`, and all beneath it, as this
 * request's owner: a signed link, where one is needed. At or above the path of a
 * request that came by a link, it opens only what that link does. The caller frees it with g_free.
 */
char *stele_exchange_url(const stele_exchange *exchange, const char *path);

/* Ends a STELE_LATER route's work, once the reply is ready. The exchange may be gone at once. */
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

/* Each of these makes the reply ready. Call one, once. They take `response`, `text` and `body`. */
void stele_reply(stele_exchange *exchange, unsigned status, const char *media_type,
                 struct MHD_Response *response);
void stele_reply_empty(stele_exchange *exchange, unsigned status);
void stele_reply_text(stele_exchange *exchange, unsigned status, const char *media_type,
                      char *text);
void stele_reply_json(stele_exchange *exchange, unsigned status, json_t *body);
void stele_reply_error(stele_exchange *exchange, const stele_error *err);
void stele_reply_refusal(stele_exchange *exchange, unsigned status, const char *detail);

/* So do these, and honour If-None-Match and Range. The first takes `fd`, and `tag` names its bytes.
 * The others may have to fetch the file first. */
void stele_reply_file(stele_exchange *exchange, int fd, const char *media_type, const char *tag);
void stele_reply_blob(stele_exchange *exchange, const char *hash, const char *media_type);
void stele_reply_output(stele_exchange *exchange, const char *role); /* Of the exchange's job. */

/* Sets a header of a reply that is ready, in place of any by that name. */
void stele_reply_header(stele_exchange *exchange, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
