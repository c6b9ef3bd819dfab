/* A request's course through libmicrohttpd's callbacks: headers, body, answer, end. */
#include "server/http/http.h"

#include <string.h>
#include <unistd.h>

#include "api/header.h"
#include "server/http/access.h"
#include "server/http/clients.h"
#include "server/http/intake.h"
#include "server/http/offload.h"
#include "server/http/origins.h"
#include "server/http/reply.h"
#include "server/http/stats.h"
#include "server/http/waiting.h"

enum { THREADS = 4, CONNECTION_BYTES = 128 << 10, LONGEST_ID = 128, CLOSING_SECONDS = 2 };

struct stele_http {
    stele_service service;
    struct MHD_Daemon *daemon;
    char *certificate, *key;
    int unanswered; /* Atomic: exchanges whose request is all in. */
};

/* A client's or a proxy's own id is kept, so that one search finds a request in every log. */
static char *request_id(const char *given)
{
    size_t length = given ? strspn(given, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.:=") : 0;
    return length && length <= LONGEST_ID && !given[length] ? g_strdup(given)
                                                            : g_uuid_string_random();
}

static enum MHD_Result send_reply(stele_exchange *exchange)
{
    if (!exchange->response) return MHD_NO;
    stele_origins_mark(exchange);
    stele_reply_header(exchange, "X-Request-Id", "%s", exchange->id);
    return MHD_queue_response(exchange->connection, exchange->status, exchange->response);
}

/* A client that is still sending sees a broken pipe rather than an early refusal. So a refused
 * body is read and dropped, up to the largest that is ever accepted; for a stranger, less. */
static bool is_worth_draining(const stele_exchange *exchange, uint64_t size)
{
    const stele_http_settings *settings = &exchange->service->settings;
    return size <= (uint64_t)MAX(settings->max_json, exchange->owner ? settings->max_upload : 0);
}

static enum MHD_Result on_headers(stele_exchange *exchange)
{
    stele_access_admit(exchange);
    if (!exchange->status) stele_intake_open(exchange);
    stele_client_await(exchange->connection);
    bool asks_first = stele_header_is(stele_exchange_header(exchange, "Expect"), "100-continue");
    if (exchange->status &&
        (asks_first || !is_worth_draining(exchange, stele_exchange_length(exchange))))
        return send_reply(exchange);
    return MHD_YES;
}

static enum MHD_Result on_body(stele_exchange *exchange, const char *bytes, size_t *size)
{
    exchange->received += *size;
    stele_client_credit(exchange->connection, *size);
    if (!exchange->status) stele_intake_feed(exchange, bytes, *size);
    *size = 0;
    return is_worth_draining(exchange, exchange->received) ? MHD_YES : MHD_NO;
}

/* Whether the connection was suspended. */
static bool begin_answer(stele_exchange *exchange)
{
    exchange->handler = exchange->route->answer;
    if (exchange->route->threading == STELE_INLINE)
        stele_exchange_run(exchange);
    else if (stele_offload_run(exchange))
        return true;
    else
        stele_reply_refusal(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "the service is stopping");
    return false;
}

/* Runs again each time that a suspended connection resumes. */
static enum MHD_Result on_end(stele_http *http, stele_exchange *exchange)
{
    stele_client_excuse(exchange->connection);
    if (!exchange->status && !exchange->handler) {
        g_atomic_int_inc(&http->unanswered);
        if (begin_answer(exchange)) return MHD_YES;
    }
    if (!exchange->status && exchange->pending && exchange->pending->advance(exchange))
        return MHD_YES;
    return send_reply(exchange);
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *,
                                  const char *bytes, size_t *size, void **state)
{
    stele_http *http = context;
    if (*state) return *size ? on_body(*state, bytes, size) : on_end(http, *state);
    stele_exchange *exchange = *state = g_new(stele_exchange, 1);
    *exchange = (stele_exchange){
        .service = &http->service,
        .connection = connection,
        .method = g_strdup(method),
        .target = g_strdup(path),
        .began = g_get_monotonic_time(),
    };
    exchange->id = request_id(stele_exchange_header(exchange, "X-Request-Id"));
    return on_headers(exchange);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason)
{
    stele_http *http = context;
    stele_exchange *exchange = g_steal_pointer(state);
    if (!exchange) return;
    stele_client_await(connection);
    bool has_left = !exchange->status && reason != MHD_REQUEST_TERMINATED_DAEMON_SHUTDOWN;
    if (has_left && exchange->pending && exchange->pending->abandon)
        exchange->pending->abandon(exchange);
    stele_waiting_leave(exchange);
    stele_intake_close(exchange);
    stele_http_stats_record(exchange, reason == MHD_REQUEST_TERMINATED_COMPLETED_OK);
    if (exchange->handler) g_atomic_int_add(&http->unanswered, -1);
    g_clear_pointer(&exchange->response, MHD_destroy_response);
    g_clear_pointer(&exchange->parameters, g_hash_table_unref);
    json_decref(exchange->problem);
    g_free(exchange->id);
    g_free(exchange->method);
    g_free(exchange->target);
    g_free(exchange);
}

/* Decoded, %00 would cut a path or a value short. Left as it is, it matches nothing. */
static size_t unescape(void *, struct MHD_Connection *, char *text)
{
    return strstr(text, "%00") ? strlen(text) : MHD_http_unescape(text);
}

static stele_status read_pem(char **text, const char *path, const char *input, stele_error *err)
{
    g_autoptr(GError) fault = NULL;
    if (!path || g_file_get_contents(path, text, NULL, &fault)) return STELE_OK;
    return stele_fail(err, STELE_ERR_INPUT, input, "%s", fault->message);
}

static stele_status start_daemon(stele_http *http, int listener, stele_error *err)
{
    const stele_http_settings *settings = &http->service.settings;
    if (read_pem(&http->certificate, settings->tls_certificate, "tls_certificate", err) ||
        read_pem(&http->key, settings->tls_key, "tls_key", err)) {
        close(listener);
        return err->status;
    }
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, http->certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, http->key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"},
        {MHD_OPTION_END, 0, NULL},
    };
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, THREADS, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, settings->max_connections, NULL},
        {MHD_OPTION_PER_IP_CONNECTION_LIMIT, settings->max_client_connections, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, settings->timeout / G_TIME_SPAN_SECOND, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)stele_clients_notice, http->service.clients},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, http},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)unescape, NULL},
        {http->key ? MHD_OPTION_ARRAY : MHD_OPTION_END, 0, tls},
        {MHD_OPTION_END, 0, NULL},
    };
    unsigned flags =
        MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | (http->key ? MHD_USE_TLS : 0);
    http->daemon = MHD_start_daemon(flags, 0, NULL, NULL, on_request, http, MHD_OPTION_ARRAY,
                                    options, MHD_OPTION_END);
    if (http->daemon) return STELE_OK;
    if (!http->key) return stele_fail(err, STELE_ERR_IO, NULL, "cannot start the HTTP server");
    return stele_fail(err, STELE_ERR_INPUT, NULL,
                      "cannot start TLS: the certificate and its key must be PEM files that "
                      "belong together, the key without a passphrase");
}

stele_status stele_http_start(stele_http **out, int listener, stele_service service,
                              stele_error *err)
{
    service.offload = stele_offload_open();
    service.clients = stele_clients_open(service.settings.timeout);
    service.stats = stele_http_stats_open(service.routes);
    service.room = stele_waiting_open(service.queue);
    *out = g_new(stele_http, 1);
    **out = (stele_http){.service = service};
    if (!start_daemon(*out, listener, err)) return STELE_OK;
    g_clear_pointer(out, stele_http_stop);
    return err->status;
}

bool stele_http_is_answering(stele_http *http)
{
    return g_atomic_int_get(&http->unanswered) > (int)stele_waiting_count(http->service.room, NULL);
}

void stele_http_stop(stele_http *http)
{
    if (!http) return;
    /* First, since libmicrohttpd aborts if it is stopped with a connection suspended. */
    stele_offload_close(http->service.offload);
    stele_waiting_close(http->service.room);
    int64_t deadline = g_get_monotonic_time() + CLOSING_SECONDS * G_TIME_SPAN_SECOND;
    while (g_atomic_int_get(&http->unanswered) && g_get_monotonic_time() < deadline)
        g_usleep(G_TIME_SPAN_MILLISECOND);
    g_clear_pointer(&http->daemon, MHD_stop_daemon);
    stele_waiting_free(http->service.room);
    stele_http_stats_close(http->service.stats);
    stele_clients_close(http->service.clients);
    stele_offload_free(http->service.offload);
    g_free(http->certificate);
    g_free(http->key);
    g_free(http);
}
