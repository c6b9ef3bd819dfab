#include "server/outbound/url.h"

#include <curl/curl.h>
#include <glib.h>

static char *part_of(const char *url, CURLUPart wanted, unsigned flags)
{
    CURLU *parts = curl_url();
    char *scheme = NULL, *part = NULL;
    if (!curl_url_set(parts, CURLUPART_URL, url, 0) &&
        !curl_url_get(parts, CURLUPART_SCHEME, &scheme, 0) &&
        (g_str_equal(scheme, "http") || g_str_equal(scheme, "https")))
        curl_url_get(parts, wanted, &part, flags);
    char *copy = g_strdup(part);
    curl_free(part);
    curl_free(scheme);
    curl_url_cleanup(parts);
    return copy;
}

char *stele_url_host(const char *url)
{
    g_autofree char *host = part_of(url, CURLUPART_HOST, 0);
    return host ? g_strstrip(g_strdelimit(g_ascii_strdown(host, -1), "[]", ' ')) : NULL;
}

char *stele_url_origin(const char *url)
{
    g_autofree char *scheme = part_of(url, CURLUPART_SCHEME, 0),
                    *host = part_of(url, CURLUPART_HOST, 0),
                    *port = part_of(url, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    return host ? g_strdup_printf("%s://%s:%s", scheme, host, port) : NULL;
}

char *stele_url_path(const char *url)
{
    return part_of(url, CURLUPART_PATH, CURLU_URLDECODE);
}
