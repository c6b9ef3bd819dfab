/* The workbench, and the documents in which the service describes itself. */
#include <string.h>

#include "api/contract.h"
#include "api/web.h"
#include "server/routes/routes.h"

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
    stele_reply_bytes(exchange, file->media_type, g_bytes_new_static(file->bytes, file->size));
    stele_reply_header(exchange, "Content-Security-Policy", POLICY);
}

static stele_status get_home(stele_exchange *exchange, stele_error *)
{
    const char *accepted = stele_exchange_header(exchange, "Accept");
    if (accepted && strcasestr(accepted, "text/html"))
        reply_web_file(exchange, "index.html");
    else
        stele_reply_json(exchange, MHD_HTTP_OK, stele_index_json());
    stele_reply_header(exchange, "Vary", "Accept");
    return STELE_OK;
}

static stele_status get_web_file(stele_exchange *exchange, stele_error *)
{
    const char *path = stele_exchange_parameter(exchange, "path");
    reply_web_file(exchange, path ? path : "reference/index.html");
    return STELE_OK;
}

static stele_status get_contract(stele_exchange *exchange, stele_error *)
{
    if (g_str_has_suffix(exchange->path, ".json"))
        stele_reply_json(exchange, MHD_HTTP_OK, stele_openapi_json());
    else
        stele_reply_bytes(exchange, "application/yaml",
                          g_bytes_new_static(stele_openapi, strlen(stele_openapi)));
    return STELE_OK;
}

const stele_route stele_page_routes[] = {
    {"GET", "/", STELE_PUBLIC, .answer = get_home, STELE_INLINE},
    {"GET", "/web/{path}", STELE_PUBLIC, .answer = get_web_file, STELE_INLINE},
    {"GET", "/reference", STELE_PUBLIC, .answer = get_web_file, STELE_INLINE},
    {"GET", "/openapi.yaml", STELE_PUBLIC, .answer = get_contract, STELE_INLINE},
    {"GET", "/openapi.json", STELE_PUBLIC, .answer = get_contract, STELE_INLINE},
    {0},
};
