#include "api/ticket.h"

#include <glib.h>
#include <string.h>

#include "api/values.h"

enum { LONGEST_NAME = STELE_NAME_SIZE - 1, MOST_SECONDS = 366 * 24 * 3600 };

stele_status stele_name_check(const char *input, const char *text, stele_error *err)
{
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");
    if (g_ascii_isalnum(*text) && !text[length] && length <= LONGEST_NAME) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, input,
                      "%s takes up to %d ASCII letters, digits, '.', '_' and '-', beginning with "
                      "a letter or digit, not '%s'",
                      input, LONGEST_NAME, text);
}

static stele_status set_priority(stele_ticket *ticket, const char *text, stele_error *err)
{
    gint64 value = 0;
    if (!g_ascii_string_to_signed(text, 10, -STELE_MAX_PRIORITY, STELE_MAX_PRIORITY, &value, NULL))
        return stele_fail(err, STELE_ERR_OPTION, "priority",
                          "priority takes a whole number from %d to %d, not '%s'",
                          -STELE_MAX_PRIORITY, STELE_MAX_PRIORITY, text);
    ticket->priority = (int)value;
    return STELE_OK;
}

static stele_status set_deadline(stele_ticket *ticket, const char *text, stele_error *err)
{
    char *end = NULL;
    double seconds = g_ascii_strtod(text, &end);
    if (!*end && seconds > 0 && seconds <= MOST_SECONDS)
        ticket->deadline = g_get_real_time() + (int64_t)(seconds * G_USEC_PER_SEC);
    else if (!stele_time_parse(&ticket->deadline, text))
        return stele_fail(err, STELE_ERR_OPTION, "deadline",
                          "deadline takes seconds from now, up to a year, or a time with its zone, "
                          "such as 2030-01-31T18:00:00Z, not '%s'",
                          text);
    return STELE_OK;
}

static stele_status set_collection(stele_ticket *ticket, const char *text, stele_error *err)
{
    g_strlcpy(ticket->collection, text, sizeof ticket->collection);
    return stele_name_check("collection", text, err);
}

static stele_status set_webhook(stele_ticket *ticket, const char *text, stele_error *err)
{
    if (g_strlcpy(ticket->webhook, text, sizeof ticket->webhook) < sizeof ticket->webhook)
        return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "webhook", "webhook takes up to %zu bytes",
                      sizeof ticket->webhook - 1);
}

static stele_status set_collection_name(stele_ticket *ticket, const char *text, stele_error *err)
{
    g_strlcpy(ticket->name, text, sizeof ticket->name);
    return stele_name_check("name", text, err);
}

static stele_status set_file_name(stele_ticket *ticket, const char *text, stele_error *err)
{
    g_strlcpy(ticket->name, text, sizeof ticket->name);
    if (g_utf8_validate(text, -1, NULL) && g_utf8_strlen(text, -1) <= STELE_LONGEST_FILE_NAME)
        return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "name", "name takes up to %d characters of UTF-8",
                      STELE_LONGEST_FILE_NAME);
}

const stele_ticket_field stele_ticket_fields[] = {
    {"priority", STELE_FOR_JOB, set_priority},
    {"deadline", STELE_FOR_JOB, set_deadline},
    {"webhook", STELE_FOR_JOB, set_webhook},
    {"collection", STELE_FOR_JOB, set_collection},
    {"name", STELE_FOR_UPLOAD, set_file_name},
    {"name", STELE_FOR_COLLECTION, set_collection_name},
    {0},
};

const stele_ticket_field *stele_ticket_field_find(stele_purpose purpose, const char *name)
{
    for (const stele_ticket_field *field = stele_ticket_fields; field->name; field++)
        if (field->purpose == purpose && g_str_equal(field->name, name)) return field;
    return NULL;
}
