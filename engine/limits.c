#include "engine/limits.h"

#include <glib.h>

static const struct {
    const char *variable;
    int initial, most;
} limits[STELE_LIMITS] = {
    [STELE_LIMIT_MEGAPIXELS] = {"STELE_MAX_MEGAPIXELS", 500, 10000},
    [STELE_LIMIT_EXEMPLARS] = {"STELE_MAX_EXEMPLARS", 64, STELE_MOST_EXEMPLARS},
};

static bool read_limit(guint64 *value, stele_limit limit)
{
    const char *text = g_getenv(limits[limit].variable);
    *value = (guint64)limits[limit].initial;
    return !text || !*text ||
           g_ascii_string_to_unsigned(text, 10, 1, (guint64)limits[limit].most, value, NULL);
}

stele_status stele_limits_check(stele_error *err)
{
    guint64 value = 0;
    for (stele_limit limit = 0; limit < STELE_LIMITS; limit++)
        if (!read_limit(&value, limit))
            return stele_fail(err, STELE_ERR_OPTION, limits[limit].variable,
                              "%s takes a whole number from 1 to %d", limits[limit].variable,
                              limits[limit].most);
    return STELE_OK;
}

int stele_limit_get(stele_limit limit)
{
    guint64 value = 0;
    return read_limit(&value, limit) ? (int)value : limits[limit].initial;
}
