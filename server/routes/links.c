#include "server/routes/links.h"

#include <string.h>

#include "api/values.h"
#include "server/http/access.h"
#include "server/routes/routes.h"

enum { HOUR = 3600, DAY = 24 * HOUR, MOST_SECONDS = 366 * DAY, LONGEST_PATH = 512 };

static int64_t now_in_seconds(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static char *absolute(const stele_exchange *exchange, const char *path)
{
    const stele_http_settings *settings = &exchange->service->settings;
    if (settings->public_url) return g_build_path("/", settings->public_url, path, NULL);
    const char *host = stele_exchange_header(exchange, "Host");
    if (!host || host[strspn(host, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._:[]")])
        host = "localhost";
    bool secure = settings->tls_key ||
                  g_strcmp0(stele_exchange_header(exchange, "X-Forwarded-Proto"), "https") == 0;
    return g_strconcat(secure ? "https://" : "http://", host, path, NULL);
}

char *stele_link_url(const stele_exchange *exchange, const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(folder, name, NULL);
    const stele_key *key = &exchange->key;
    if (!exchange->link.path && !key->name[0] && !stele_exchange_header(exchange, "Origin"))
        return absolute(exchange, path);
    /* A link to one of a job's files must not beget one to the whole job. */
    if (exchange->link.path && g_str_has_prefix(exchange->link.path, path)) {
        g_autofree char *same =
            g_strndup(exchange->target, exchange->link.path - exchange->target + strlen(path));
        return absolute(exchange, same);
    }
    /* Nor one that outlives it. Whole hours keep URLs the same, and so in caches. */
    int64_t expires =
        exchange->link.path ? exchange->link.expires : (now_in_seconds() / HOUR + 1) * HOUR + DAY;
    g_autofree char *link = stele_link_sign(key->name, key->link_secret, expires, path);
    return absolute(exchange, link);
}

static stele_status read_request(json_t *request, const char **path, json_int_t *seconds,
                                 stele_error *err)
{
    json_error_t fault;
    if (json_unpack_ex(request, &fault, 0, "{s:s, s?I !}", "path", path, "seconds", seconds))
        return stele_fail(err, STELE_ERR_OPTION, NULL,
                          "send {\"path\": TEXT}, with whole \"seconds\" if you like: %s",
                          fault.text);
    if (*seconds < 1 || *seconds > MOST_SECONDS)
        return stele_fail(err, STELE_ERR_OPTION, "seconds",
                          "seconds takes a whole number from 1 to %d", MOST_SECONDS);
    return STELE_OK;
}

static stele_status check_path(stele_exchange *exchange, const char *path, stele_error *err)
{
    size_t plain = strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/-._,:!^");
    bool is_plain = !path[plain] && plain <= LONGEST_PATH && !g_str_has_suffix(path, "/");
    const stele_route *route = is_plain ? stele_route_find_object(exchange, path) : NULL;
    if (route) return stele_access_check_object(exchange, route, err);
    return stele_fail(err, STELE_ERR_OPTION, "path",
                      "path takes /v1/jobs/ID, /v1/uploads/HASH, /iiif/HASH or a path beneath "
                      "one, not '%s'",
                      path);
}

static stele_status create_link(stele_exchange *exchange, stele_error *err)
{
    const char *path = NULL;
    json_int_t seconds = HOUR;
    json_auto_t *request = stele_exchange_document(exchange, err);
    if (!request || read_request(request, &path, &seconds, err) || check_path(exchange, path, err))
        return err->status;
    const stele_key *key = &exchange->key;
    int64_t expires = now_in_seconds() + 1 + seconds; /* The present second is partly gone. */
    g_autofree char *link = stele_link_sign(key->name, key->link_secret, expires, path);
    g_autofree char *url = absolute(exchange, link);
    stele_reply_json(exchange, MHD_HTTP_CREATED,
                     json_pack("{s:s, s:s, s:o}", "url", url, "path", link, "expires",
                               stele_time_json(expires * G_USEC_PER_SEC)));
    return STELE_OK;
}

const stele_route stele_link_routes[] = {
    {"POST", "/v1/links", STELE_KEYED, create_link, STELE_INLINE, .body = STELE_DOCUMENT},
    {0},
};
