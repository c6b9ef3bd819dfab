#include "server/http/guard.h"

#include "server/http/address.h"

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
    g_autofree char *own = g_strconcat("http://", host, NULL);
    return (origin && g_ascii_strcasecmp(origin, own) != 0) ||
           (site && !g_str_equal(site, "same-origin") && !g_str_equal(site, "none"));
}

const char *stele_guard_objection(const stele_exchange *exchange)
{
    const char *host = stele_exchange_header(exchange, "Host");
    if (host && !names_this_machine(host))
        return "Host must be localhost, 127.0.0.1 or [::1]: the service has no keys, so it "
               "answers this machine only";
    if (is_proxied(exchange))
        return "the request came through a proxy: the service has no keys, so it answers this "
               "machine only";
    if (comes_from_another_site(exchange, host))
        return "the request came from another site's page (Origin or Sec-Fetch-Site)";
    return NULL;
}
