#include "api/values.h"

#include <glib.h>
#include <string.h>
#include <time.h>

json_t *stele_time_json(int64_t microseconds)
{
    if (!microseconds) return json_null();
    struct tm utc;
    char seconds[32];
    gmtime_r(&(time_t){microseconds / G_USEC_PER_SEC}, &utc);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", &utc);
    return json_sprintf("%s.%03dZ", seconds, (int)(microseconds % G_USEC_PER_SEC / 1000));
}

bool stele_time_parse(int64_t *microseconds, const char *text)
{
    g_autofree char *upper = g_ascii_strup(text, -1);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(upper, NULL);
    if (!time) return false;
    *microseconds = g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
    *microseconds = MAX(*microseconds, 1);
    return true;
}

json_t *stele_text_json(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

stele_status stele_name_check(const char *input, const char *text, stele_error *err)
{
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");
    if (g_ascii_isalnum(*text) && !text[length] && length < STELE_NAME_SIZE) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, input,
                      "%s takes up to %d ASCII letters, digits, '.', '_' and '-', beginning with "
                      "a letter or digit, not '%s'",
                      input, STELE_NAME_SIZE - 1, text);
}
