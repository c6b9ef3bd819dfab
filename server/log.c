#include "server/log.h"

#include <glib.h>
#include <stdarg.h>
#include <stdio.h>

void stele_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Lines quote file names, which must not start a line of their own or drive a terminal. */
    for (char *each = line; *each; each++)
        if (g_ascii_iscntrl(*each)) *each = ' ';

    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    fprintf(stderr, "%s %s\n", time, line);
}
