/* The workbench and the API reference. */
#include <string.h>

#include "api/contract.h"
#include "api/web.h"
#include "server/http/handlers.h"

/* Nothing inline, and nothing from or to another host. */
#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "                    \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static void reply_web_file(stele_exchange *exchange, const char *name)
{
    const stele_web_file *file = stele_web_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name) {
        stele_reply_refusal(exchange, MHD_HTTP_NOT_FOUND, "the page has no such file");
        return;
    }
    stele_reply(exchange, MHD_HTTP_OK, file->media_type,
                MHD_create_response_from_buffer((size_t)(file->end - file->bytes),
                                                (void *)file->bytes, MHD_RESPMEM_PERSISTENT));
    stele_reply_header(exchange, "Content-Security-Policy", POLICY);
}

void stele_get_home(stele_exchange *exchange)
{
    const char *accepted = stele_exchange_header(exchange, "Accept");
    if (accepted && strcasestr(accepted, "text/html"))
        reply_web_file(exchange, "index.html");
    else
        stele_get_index(exchange);
    stele_reply_header(exchange, "Vary", "Accept");
}

void stele_get_reference(stele_exchange *exchange)
{
    reply_web_file(exchange, "reference/index.html");
}

void stele_get_contract_json(stele_exchange *exchange)
{
    stele_reply_json(exchange, MHD_HTTP_OK, stele_openapi_json());
}

void stele_get_web_file(stele_exchange *exchange)
{
    reply_web_file(exchange, stele_exchange_parameter(exchange, "path"));
}
