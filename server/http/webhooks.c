/* The secret with which a key's webhooks are signed. */
#include "server/http/handlers.h"
#include "server/http/routes.h"
#include "server/jobs/outbox.h"

void stele_webhook_secret(stele_exchange *exchange)
{
    stele_error err;
    g_autofree char *secret = NULL;
    bool renew = g_str_equal(exchange->route->method, "POST");
    if (stele_outbox_secret(&secret, stele_queue_database(exchange->service->queue),
                            exchange->owner, renew, &err))
        stele_reply_error(exchange, &err);
    else
        stele_reply_json(exchange, MHD_HTTP_OK, json_pack("{s:s}", "secret", secret));
}
