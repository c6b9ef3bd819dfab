#include "api/service_options.h"

#include <glib.h>

enum { MOST_PRIORITY = 100, MOST_SECONDS = 366 * 24 * 3600 };

static stele_status set_priority(stele_service_options *options, const char *text, stele_error *err)
{
    gint64 value = 0;
    if (!g_ascii_string_to_signed(text, 10, -MOST_PRIORITY, MOST_PRIORITY, &value, NULL))
        return stele_fail(err, STELE_ERR_OPTION, "priority",
                          "priority takes a whole number from %d to %d, not '%s'", -MOST_PRIORITY,
                          MOST_PRIORITY, text);
    options->priority = (int)value;
    return STELE_OK;
}

static stele_status set_deadline(stele_service_options *options, const char *text, stele_error *err)
{
    char *end = NULL;
    double seconds = g_ascii_strtod(text, &end);
    if (!*end && seconds > 0 && seconds <= MOST_SECONDS)
        options->deadline = g_get_real_time() + (int64_t)(seconds * G_USEC_PER_SEC);
    else if (!stele_time_parse(&options->deadline, text))
        return stele_fail(err, STELE_ERR_OPTION, "deadline",
                          "deadline takes seconds from now, up to a year, or a time with its zone, "
                          "such as 2030-01-31T18:00:00Z, not '%s'",
                          text);
    return STELE_OK;
}

static stele_status set_collection(stele_service_options *options, const char *text,
                                   stele_error *err)
{
    g_strlcpy(options->collection, text, sizeof options->collection);
    return stele_name_check("collection", text, err);
}

static stele_status set_webhook(stele_service_options *options, const char *text, stele_error *err)
{
    if (g_strlcpy(options->webhook, text, sizeof options->webhook) < sizeof options->webhook)
        return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "webhook", "webhook takes up to %zu bytes",
                      sizeof options->webhook - 1);
}

static stele_status set_collection_name(stele_service_options *options, const char *text,
                                        stele_error *err)
{
    g_strlcpy(options->name, text, sizeof options->name);
    return stele_name_check("name", text, err);
}

static stele_status set_file_name(stele_service_options *options, const char *text,
                                  stele_error *err)
{
    g_strlcpy(options->name, text, sizeof options->name);
    if (g_utf8_validate(text, -1, NULL) && g_utf8_strlen(text, -1) <= STELE_LONGEST_FILE_NAME)
        return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "name", "name takes up to %d characters of UTF-8",
                      STELE_LONGEST_FILE_NAME);
}

const stele_service_option stele_service_option_table[] = {
    {"priority", STELE_FOR_JOB, set_priority},
    {"deadline", STELE_FOR_JOB, set_deadline},
    {"webhook", STELE_FOR_JOB, set_webhook},
    {"collection", STELE_FOR_JOB, set_collection},
    {"name", STELE_FOR_UPLOAD, set_file_name},
    {"name", STELE_FOR_COLLECTION, set_collection_name},
    {0},
};

const stele_service_option *stele_service_option_find(stele_purpose purpose, const char *name)
{
    for (const stele_service_option *option = stele_service_option_table; option->name; option++)
        if (option->purpose == purpose && g_str_equal(option->name, name)) return option;
    return NULL;
}
