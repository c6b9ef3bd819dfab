#include "server/log.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "api/values.h"

static void write_plain(const json_t *time, char *message)
{
    /* Lines quote file names, which must not start a line of their own or drive a terminal. */
    for (char *each = message; *each; each++)
        if (g_ascii_iscntrl(*each)) *each = ' ';
    fprintf(stderr, "%s %s\n", json_string_value(time), message);
}

static void write_line(json_t *members, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    json_auto_t *time = stele_time_json(g_get_real_time());
    if (isatty(STDERR_FILENO)) {
        write_plain(time, message);
        return;
    }
    json_auto_t *event = json_pack("{s:O, s:o}", "time", time, "message", stele_text_json(message));
    json_object_update(event, members);
    g_autofree char *line = json_dumps(event, JSON_COMPACT | JSON_REAL_PRECISION(6));
    if (line) fprintf(stderr, "%s\n", line);
}

void stele_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(NULL, format, arguments);
    va_end(arguments);
}

void stele_log_with(json_t *members, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(members, format, arguments);
    va_end(arguments);
    json_decref(members);
}
