/* The routes in which the service describes itself. */
#include <string.h>

#include "api/contract.h"
#include "engine/models/models.h"
#include "server/http/handlers.h"

void stele_get_index(stele_exchange *exchange)
{
    stele_reply_json(exchange, MHD_HTTP_OK, stele_index_json());
}

void stele_get_contract(stele_exchange *exchange)
{
    stele_reply(exchange, MHD_HTTP_OK, "application/yaml",
                MHD_create_response_from_buffer(strlen(stele_openapi), (void *)stele_openapi,
                                                MHD_RESPMEM_PERSISTENT));
}

void stele_get_health(stele_exchange *exchange)
{
    stele_reply_json(exchange, MHD_HTTP_OK, json_pack("{s:s}", "status", "ok"));
}

void stele_get_readiness(stele_exchange *exchange)
{
    stele_error err;
    if (stele_pool_check_ready(exchange->service->pool, &err))
        stele_reply_error(exchange, &err);
    else
        stele_get_health(exchange);
}
