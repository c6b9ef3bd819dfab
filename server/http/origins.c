#include "server/http/origins.h"

#include "server/http/address.h"
#include "server/http/reply.h"
#include "server/http/router.h"

static bool is_proxied(const stele_exchange *exchange)
{
    static const char *const marks[] = {
        "Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto",
        "X-Real-IP", NULL};
    for (const char *const *mark = marks; *mark; mark++)
        if (stele_exchange_header(exchange, *mark)) return true;
    return false;
}

/* A site can point its own name at 127.0.0.1, and is then its own origin. Any port will do, since
 * a tunnel's differs from ours. */
static bool names_this_machine(const char *host)
{
    stele_address address;
    return stele_address_parse(&address, host) && stele_address_is_loopback(&address);
}

static bool comes_from_another_site(const stele_exchange *exchange, const char *host)
{
    const char *origin = stele_exchange_header(exchange, "Origin");
    const char *site = stele_exchange_header(exchange, "Sec-Fetch-Site");
    g_autofree char *own =
        g_strconcat(exchange->service->settings.tls_key ? "https://" : "http://", host, NULL);
    return (origin && g_ascii_strcasecmp(origin, own) != 0) ||
           (site && !g_str_equal(site, "same-origin") && !g_str_equal(site, "none"));
}

/* Without keys, `*` would hand every job to any page that the user opens. */
static bool is_allowed(const stele_exchange *exchange, bool has_keys)
{
    const stele_http_settings *settings = &exchange->service->settings;
    const char *origin = stele_exchange_header(exchange, "Origin");
    return origin && ((has_keys && stele_http_settings_list(settings, "*")) ||
                      (!g_str_equal(origin, "*") && stele_http_settings_list(settings, origin)));
}

/* A link's token is its own proof, and any site may send its reader to the service's page. */
static bool may_cross_sites(const stele_exchange *exchange)
{
    return exchange->link.path || is_allowed(exchange, false) ||
           (exchange->route->audience == STELE_PUBLIC &&
            !g_strcmp0(stele_exchange_header(exchange, "Sec-Fetch-Dest"), "document"));
}

const char *stele_origins_objection(const stele_exchange *exchange)
{
    const char *host = stele_exchange_header(exchange, "Host");
    if (host && !names_this_machine(host))
        return "Host must be localhost, 127.0.0.1 or [::1]: the service has no keys, so it "
               "answers this machine only";
    if (is_proxied(exchange))
        return "the request came through a proxy: the service has no keys, so it answers this "
               "machine only";
    if (comes_from_another_site(exchange, host) && !may_cross_sites(exchange))
        return "the request came from another site's page (Origin or Sec-Fetch-Site), and "
               "--allow-origins does not name it";
    return NULL;
}

bool stele_origins_answer_preflight(stele_exchange *exchange)
{
    if (!g_str_equal(exchange->method, "OPTIONS") ||
        !stele_exchange_header(exchange, "Access-Control-Request-Method"))
        return false;
    if (!exchange->link.path && !is_allowed(exchange, true)) {
        stele_reply_refusal(exchange, MHD_HTTP_FORBIDDEN,
                            "--allow-origins does not name this origin");
        return true;
    }
    stele_reply_empty(exchange, MHD_HTTP_NO_CONTENT);
    stele_reply_header(exchange, "Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, DELETE");
    stele_reply_header(exchange, "Access-Control-Allow-Headers",
                       "Accept, Authorization, Cache-Control, Content-Type, Idempotency-Key, "
                       "If-None-Match, If-Range, Last-Event-ID, Prefer, Range, X-Request-Id");
    stele_reply_header(exchange, "Access-Control-Max-Age", "600");
    return true;
}

/* Credentials are never allowed: a key is sent by the page's own code, not by the browser. */
void stele_origins_mark(stele_exchange *exchange)
{
    if (exchange->link.path) {
        stele_reply_header(exchange, "Cross-Origin-Resource-Policy", "cross-origin");
        stele_reply_header(exchange, "Referrer-Policy", "no-referrer");
    } else if (exchange->service->settings.allow_origins) {
        const char *vary = MHD_get_response_header(exchange->response, "Vary");
        stele_reply_header(exchange, "Vary", "%s%sOrigin", vary ? vary : "", vary ? ", " : "");
    }
    if (!exchange->link.path && !is_allowed(exchange, true)) return;
    stele_reply_header(exchange, "Access-Control-Allow-Origin", "%s",
                       exchange->link.path ? "*" : stele_exchange_header(exchange, "Origin"));
    stele_reply_header(exchange, "Access-Control-Expose-Headers",
                       "Accept-Ranges, Content-Disposition, Content-Range, ETag, Link, Location, "
                       "Preference-Applied, Retry-After, X-Request-Id");
}
