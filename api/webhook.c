#include "api/webhook.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "api/values.h"

char *stele_webhook_body(const char *status, int64_t ended, json_t *job)
{
    json_auto_t *event = json_pack("{s:s+, s:o, s:o}", "type", "job.", status, "timestamp",
                                   stele_time_json(ended), "data", job);
    return json_dumps(event, JSON_COMPACT);
}

char *stele_webhook_signature(const char *secret, const char *id, int64_t sent, const char *body)
{
    guint8 digest[32];
    gsize key_size = 0, digest_size = sizeof digest;
    g_autofree guchar *key =
        g_base64_decode(secret + strlen(STELE_WEBHOOK_SECRET_PREFIX), &key_size);
    g_autofree char *message = g_strdup_printf("%s.%" PRId64 ".%s", id, sent, body);
    g_autoptr(GHmac) hmac = g_hmac_new(G_CHECKSUM_SHA256, key, key_size);
    g_hmac_update(hmac, (const guchar *)message, -1);
    g_hmac_get_digest(hmac, digest, &digest_size);
    g_autofree char *text = g_base64_encode(digest, digest_size);
    return g_strconcat("v1,", text, NULL);
}
