/* The secret with which a key's webhooks are signed. */
#include "server/jobs/outbox.h"
#include "server/routes/routes.h"

static stele_status get_secret(stele_exchange *exchange, stele_error *err)
{
    g_autofree char *secret = NULL;
    bool renew = g_str_equal(exchange->method, "POST");
    if (stele_outbox_secret(&secret, stele_queue_database(exchange->service->queue),
                            exchange->owner, renew, err))
        return err->status;
    stele_reply_json(exchange, MHD_HTTP_OK, json_pack("{s:s}", "secret", secret));
    return STELE_OK;
}

const stele_route stele_webhook_routes[] = {
    {"GET", "/v1/webhooks/secret", STELE_KEYED, .answer = get_secret},
    {"POST", "/v1/webhooks/secret", STELE_KEYED, .answer = get_secret},
    {0},
};
