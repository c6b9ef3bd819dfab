/* A token is KEY~EXPIRES~COVERED~SIGNATURE. */
#include "api/link.h"

#include <glib.h>
#include <inttypes.h>
#include <openssl/crypto.h>
#include <string.h>

/* HMAC-SHA256, cut to 128 bits. */
static void sign(char signature[STELE_LINK_SIGNATURE_SIZE], const stele_signed_link *link,
                 const char *secret)
{
    g_autofree char *message = g_strdup_printf("%s~%" PRId64 "~%.*s", link->key, link->expires,
                                               (int)link->covered, link->path);
    g_autofree char *whole = g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)secret,
                                                       strlen(secret), message, -1);
    g_strlcpy(signature, whole, STELE_LINK_SIGNATURE_SIZE);
}

char *stele_link_sign(const char *key, const char *secret, int64_t expires, const char *path)
{
    stele_signed_link link = {.expires = expires, .path = path, .covered = strlen(path)};
    g_strlcpy(link.key, key, sizeof link.key);
    sign(link.signature, &link, secret);
    return g_strdup_printf(STELE_LINK_PREFIX "%s~%" PRId64 "~%zu~%s%s", key, expires, link.covered,
                           link.signature, path);
}

bool stele_link_parse(stele_signed_link *link, const char *text)
{
    text += strlen(STELE_LINK_PREFIX);
    *link = (stele_signed_link){.path = strchr(text, '/')};
    if (!link->path) return false;
    g_autofree char *token = g_strndup(text, link->path - text);
    g_auto(GStrv) fields = g_strsplit(token, "~", 4);
    guint64 covered = 0;
    if (g_strv_length(fields) != 4 || !g_str_is_ascii(token) ||
        g_strlcpy(link->key, fields[0], sizeof link->key) >= sizeof link->key ||
        !g_ascii_string_to_signed(fields[1], 10, 0, G_MAXUINT32, &link->expires, NULL) ||
        !g_ascii_string_to_unsigned(fields[2], 10, 1, strlen(link->path), &covered, NULL))
        return false;
    link->covered = covered;
    return g_strlcpy(link->signature, fields[3], sizeof link->signature) ==
           sizeof link->signature - 1;
}

bool stele_link_is_genuine(const stele_signed_link *link, const char *secret)
{
    char expected[STELE_LINK_SIGNATURE_SIZE], next = link->path[link->covered];
    sign(expected, link, secret);
    return (next == '\0' || next == '/') &&
           CRYPTO_memcmp(expected, link->signature, sizeof expected) == 0;
}
