#include "server/http/exchange.h"

#include "server/http/reply.h"

const char *stele_exchange_header(const stele_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *stele_exchange_parameter(const stele_exchange *exchange, const char *name)
{
    return g_hash_table_lookup(exchange->parameters, name);
}

bool stele_exchange_run(stele_exchange *exchange)
{
    stele_error err;
    if (!exchange->handler(exchange, &err)) return true;
    stele_reply_error(exchange, &err);
    return false;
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

static enum MHD_Result read_parameter(void *context, enum MHD_ValueKind, const char *name,
                                      const char *value)
{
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
