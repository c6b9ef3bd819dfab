#include "server/cli/amounts.h"

#include <glib.h>
#include <math.h>

/* Times are added to the clock, so they must stay well short of overflow. */
static const double LARGEST = 1e17;

static const struct {
    stele_measure measure;
    const char *pattern;
    int64_t worth;
} units[] = {
    {STELE_COUNT, "^$", 1},
    {STELE_BYTES, "^ ?(?i:k|ki|kb|kib)$", 1L << 10},
    {STELE_BYTES, "^ ?(?i:m|mi|mb|mib)$", 1L << 20},
    {STELE_BYTES, "^ ?(?i:g|gi|gb|gib)$", 1L << 30},
    {STELE_BYTES, "^ ?(?i:t|ti|tb|tib)$", 1L << 40},
    {STELE_TIME, "^ ?s(ec|econds?)?$", G_TIME_SPAN_SECOND},
    {STELE_TIME, "^ ?m(in|inutes?)?$", G_TIME_SPAN_MINUTE},
    {STELE_TIME, "^ ?h(ours?)?$", G_TIME_SPAN_HOUR},
    {STELE_TIME, "^ ?d(ays?)?$", G_TIME_SPAN_DAY},
};

/* NaN where the text is no amount of this measure. */
static double worth_of(const char *text, stele_measure measure)
{
    char *unit = NULL;
    double number = g_ascii_isdigit(*text) ? g_ascii_strtod(text, &unit) : NAN;
    if (!unit || (measure == STELE_COUNT && number != floor(number))) return NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (units[i].measure == measure &&
            g_regex_match_simple(units[i].pattern, unit, G_REGEX_RAW, 0))
            return number * (double)units[i].worth;
    return number == 0 && !*unit ? 0 : NAN;
}

stele_status stele_amount_read(int64_t *amount, const char *text, stele_measure measure,
                               int64_t least, int64_t most, const char *name, stele_error *err)
{
    double worth = worth_of(text, measure);
    if (worth >= (double)least && worth <= (most ? (double)most : LARGEST)) {
        *amount = (int64_t)worth;
        return STELE_OK;
    }
    if (measure == STELE_COUNT)
        return stele_fail(err, STELE_ERR_OPTION, name,
                          "%s takes a whole number from %lld to %lld, not '%s'", name,
                          (long long)least, (long long)most, text);
    return stele_fail(err, STELE_ERR_OPTION, name, "%s takes a %s, not '%s'", name,
                      measure == STELE_BYTES ? "size such as 512M or 8G"
                                             : "time such as 20s, 15m, 12h or 30d",
                      text);
}
