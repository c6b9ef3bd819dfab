#include "server/http/settings.h"

#include <glib.h>
#include <string.h>

#define ORIGIN "https?://([-a-z0-9._]+|\\[[0-9a-f:.]+\\])(:[0-9]+)?"

static char **origins_of(const stele_http_settings *settings)
{
    return g_strsplit_set(settings->allow_origins ? settings->allow_origins : "", ", ", -1);
}

static bool fits(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

stele_status stele_http_settings_check(const stele_http_settings *settings, stele_error *err)
{
    if (!settings->tls_certificate != !settings->tls_key)
        return stele_fail(err, STELE_ERR_OPTION, NULL, "TLS needs --tls-certificate and --tls-key");
    if (settings->public_url && !fits("^" ORIGIN "/?\\z", settings->public_url))
        return stele_fail(err, STELE_ERR_OPTION, "public_url",
                          "public_url takes a scheme and a host, such as "
                          "https://stele.example.org, not '%s'",
                          settings->public_url);
    g_auto(GStrv) origins = origins_of(settings);
    for (char **origin = origins; *origin; origin++)
        if (!fits("^(|\\*|" ORIGIN "/?)\\z", *origin))
            return stele_fail(err, STELE_ERR_OPTION, "allow_origins",
                              "allow_origins takes origins such as https://viewer.example.org, "
                              "without a path, not '%s'",
                              *origin);
    return STELE_OK;
}

bool stele_http_settings_list(const stele_http_settings *settings, const char *origin)
{
    g_auto(GStrv) origins = origins_of(settings);
    for (char **listed = origins; *listed; listed++) {
        if (g_str_has_suffix(*listed, "/")) (*listed)[strlen(*listed) - 1] = '\0';
        if (**listed && g_ascii_strcasecmp(*listed, origin) == 0) return true;
    }
    return false;
}
