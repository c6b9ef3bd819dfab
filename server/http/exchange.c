#include "server/http/exchange.h"

#include <string.h>

#include "api/problem.h"

enum { RETRY_SECONDS = 10 };

const char *stele_exchange_header(const stele_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *stele_exchange_parameter(const stele_exchange *exchange, const char *name)
{
    return g_hash_table_lookup(exchange->parameters, name);
}

void stele_exchange_resume(stele_exchange *exchange)
{
    MHD_resume_connection(exchange->connection);
}

uint64_t stele_exchange_length(const stele_exchange *exchange)
{
    const char *length = stele_exchange_header(exchange, "Content-Length");
    return length ? g_ascii_strtoull(length, NULL, 10) : 0;
}

json_t *stele_exchange_document(const stele_exchange *exchange, stele_error *err)
{
    json_error_t fault;
    json_t *document = json_loadb(exchange->document->str, exchange->document->len,
                                  JSON_REJECT_DUPLICATES, &fault);
    if (!document) stele_fail(err, STELE_ERR_SYNTAX, NULL, "broken JSON: %s", fault.text);
    return document;
}

typedef struct {
    stele_parameter_reader *read;
    void *context;
    stele_error *err;
    stele_status status;
} query_walk;

static enum MHD_Result read_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      const char *value)
{
    (void)kind;
    query_walk *walk = context;
    if (*name || value)
        walk->status = walk->read(walk->context, name, value ? value : "", walk->err);
    return walk->status ? MHD_NO : MHD_YES;
}

stele_status stele_exchange_query(const stele_exchange *exchange, stele_parameter_reader *read,
                                  void *context, stele_error *err)
{
    query_walk walk = {read, context, err, STELE_OK};
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, read_parameter, &walk);
    return walk.status;
}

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

void stele_reply_text(stele_exchange *exchange, unsigned status, const char *media_type, char *text)
{
    stele_reply(exchange, status, media_type,
                MHD_create_response_from_buffer_with_free_callback(strlen(text), text, g_free));
}

static void reply_document(stele_exchange *exchange, unsigned status, const char *media_type,
                           json_t *body)
{
    g_autofree char *text = json_dumps(body, JSON_INDENT(2));
    json_decref(body);
    stele_reply_text(exchange, status, media_type, g_strconcat(text ? text : "{}", "\n", NULL));
}

void stele_reply_json(stele_exchange *exchange, unsigned status, json_t *body)
{
    reply_document(exchange, status, "application/json", body);
}

static void reply_problem(stele_exchange *exchange, json_t *problem)
{
    unsigned status = stele_problem_status(problem);
    exchange->problem = json_incref(problem);
    reply_document(exchange, status, "application/problem+json", problem);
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
