#include "server/http/reply.h"

#include "api/problem.h"
#include "api/save.h"

enum { RETRY_SECONDS = 10 };

void stele_reply_header(stele_exchange *exchange, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!exchange->response) return;
    const char *old = MHD_get_response_header(exchange->response, name);
    if (old) MHD_del_response_header(exchange->response, name, old);
    MHD_add_response_header(exchange->response, name, value);
}

void stele_reply(stele_exchange *exchange, unsigned status, const char *media_type,
                 struct MHD_Response *response)
{
    exchange->status = status;
    exchange->response = response;
    if (media_type) stele_reply_header(exchange, "Content-Type", "%s", media_type);
    stele_reply_header(exchange, "Cache-Control", "no-store");
    stele_reply_header(exchange, "X-Content-Type-Options", "nosniff");
    stele_reply_header(exchange, "Cross-Origin-Resource-Policy", "same-origin");
}

void stele_reply_empty(stele_exchange *exchange, unsigned status)
{
    stele_reply(exchange, status, NULL,
                MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

static void free_bytes(void *bytes)
{
    g_bytes_unref(bytes);
}

/* NULL for NULL, which means that memory ran out. The connection is then closed. */
static struct MHD_Response *response_of(GBytes *bytes)
{
    if (!bytes) return NULL;
    return MHD_create_response_from_buffer_with_free_callback_cls(
        g_bytes_get_size(bytes), (void *)g_bytes_get_data(bytes, NULL), free_bytes, bytes);
}

void stele_reply_bytes(stele_exchange *exchange, const char *media_type, GBytes *bytes)
{
    stele_reply(exchange, MHD_HTTP_OK, media_type, response_of(bytes));
}

void stele_reply_json(stele_exchange *exchange, unsigned status, json_t *body)
{
    stele_reply(exchange, status, "application/json", response_of(stele_json_bytes(body)));
    json_decref(body);
}

static void reply_problem(stele_exchange *exchange, json_t *problem)
{
    unsigned status = stele_problem_status(problem);
    exchange->problem = problem;
    stele_reply(exchange, status, "application/problem+json",
                response_of(stele_json_bytes(problem)));
    if (status == MHD_HTTP_TOO_MANY_REQUESTS || status == MHD_HTTP_SERVICE_UNAVAILABLE ||
        status == MHD_HTTP_INSUFFICIENT_STORAGE)
        stele_reply_header(exchange, "Retry-After", "%d", RETRY_SECONDS);
}

void stele_reply_error(stele_exchange *exchange, const stele_error *err)
{
    reply_problem(exchange, stele_problem_json(err));
}

void stele_reply_refusal(stele_exchange *exchange, unsigned status, const char *detail)
{
    reply_problem(exchange, stele_problem_plain(status, MHD_get_reason_phrase_for(status), detail));
}
