#include "server/http/http.h"

#include <string.h>

#include "api/body.h"
#include "api/header.h"
#include "server/http/guard.h"
#include "server/http/intake.h"
#include "server/http/routes.h"
#include "server/http/waiting.h"

enum { THREADS = 4, MAX_CONNECTIONS = 2048, IDLE_SECONDS = 120, CONNECTION_BYTES = 128 << 10 };

struct stele_http {
    stele_service service;
    stele_waiting_room *room;
    struct MHD_Daemon *daemon;
};

static void admit(stele_exchange *exchange, const char *method, const char *path)
{
    const char *objection = stele_guard_objection(exchange);
    if (objection)
        stele_reply_refusal(exchange, MHD_HTTP_FORBIDDEN, objection);
    else if (stele_exchange_header(exchange, "Content-Length") &&
             stele_exchange_header(exchange, "Transfer-Encoding"))
        stele_reply_refusal(exchange, MHD_HTTP_BAD_REQUEST,
                            "send Content-Length or Transfer-Encoding, not both");
    else
        stele_route_find(exchange, method, path);
    if (exchange->route && exchange->route->access == STELE_OWN_JOB) {
        stele_error err;
        if (stele_queue_find(exchange->service->queue, "", stele_exchange_parameter(exchange, "id"),
                             &exchange->job, &err))
            stele_reply_error(exchange, &err);
    }
    if (exchange->route && exchange->route->job) stele_intake_open(exchange);
}

static enum MHD_Result send_reply(const stele_exchange *exchange)
{
    return MHD_queue_response(exchange->connection, exchange->status, exchange->response);
}

/* A client that is still sending sees a broken pipe rather than an early refusal. So a refused
 * body is read and dropped, up to the largest that could have been accepted. */
static bool is_worth_draining(uint64_t size)
{
    return size <= stele_form_body.limit;
}

static enum MHD_Result on_headers(stele_exchange *exchange, const char *method, const char *path)
{
    admit(exchange, method, path);
    bool asks_first = stele_header_is(stele_exchange_header(exchange, "Expect"), "100-continue");
    if (exchange->status && (asks_first || !is_worth_draining(stele_exchange_length(exchange))))
        return send_reply(exchange);
    return MHD_YES;
}

static enum MHD_Result on_body(stele_exchange *exchange, const char *bytes, size_t *size)
{
    exchange->received += *size;
    if (exchange->intake) stele_intake_feed(exchange, bytes, *size);
    *size = 0;
    return is_worth_draining(exchange->received) ? MHD_YES : MHD_NO;
}

/* Runs again when a suspended connection resumes. */
static enum MHD_Result on_end(stele_http *http, stele_exchange *exchange)
{
    if (exchange->status) return send_reply(exchange);
    if (exchange->route->answer && exchange->route->pace == STELE_AT_ONCE)
        exchange->route->answer(exchange);
    else if (stele_waiting_enter(http->room, exchange))
        return MHD_YES;
    return send_reply(exchange);
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    (void)version;
    stele_http *http = context;
    if (*state) return *size ? on_body(*state, bytes, size) : on_end(http, *state);
    stele_exchange *exchange = g_new(stele_exchange, 1);
    *exchange = (stele_exchange){.service = &http->service, .connection = connection, .owner = ""};
    *state = exchange;
    return on_headers(exchange, method, path);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason)
{
    (void)connection;
    (void)reason;
    stele_http *http = context;
    stele_exchange *exchange = g_steal_pointer(state);
    if (!exchange) return;
    if (exchange->was_suspended) stele_waiting_leave(http->room);
    g_clear_pointer(&exchange->response, MHD_destroy_response);
    stele_intake_close(exchange->intake);
    g_clear_pointer(&exchange->parameters, g_hash_table_unref);
    g_free(exchange);
}

/* Decoded, %00 would cut a path or a value short. Left as it is, it matches nothing. */
static size_t unescape(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context;
    (void)connection;
    return strstr(text, "%00") ? strlen(text) : MHD_http_unescape(text);
}

stele_status stele_http_start(stele_http **out, int listener, stele_service service,
                              stele_error *err)
{
    stele_http *http = g_new(stele_http, 1);
    *http = (stele_http){.service = service, .room = stele_waiting_open()};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, THREADS, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, http},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)unescape, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    http->daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                         on_request, http, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    *out = http;
    if (http->daemon) return STELE_OK;
    g_clear_pointer(out, stele_http_stop);
    return stele_fail(err, STELE_ERR_IO, NULL, "cannot start the HTTP server");
}

void stele_http_review(stele_http *http)
{
    stele_waiting_review(http->room);
}

void stele_http_stop(stele_http *http)
{
    if (!http) return;
    /* First, since libmicrohttpd aborts if it is stopped with a connection suspended. */
    stele_waiting_close(http->room);
    g_clear_pointer(&http->daemon, MHD_stop_daemon);
    stele_waiting_free(http->room);
    g_free(http);
}
