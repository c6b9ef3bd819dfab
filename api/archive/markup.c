#include "api/archive/markup.h"

#include <string.h>

static const char page_style[] = {
#embed "page.css"
    , 0};

void stele_markup(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    if (!strstr(text, "&#x") && !strstr(text, "\xEF\xBF")) {
        g_string_append(out, text);
        return;
    }
    /* GLib writes control characters as references, which XML 1.0 forbids as well. */
    g_auto(GStrv) parts = g_regex_split_simple("&#x[0-9a-f]+;|[\\x{FFFE}\\x{FFFF}]", text, 0, 0);
    g_autofree char *clean = g_strjoinv("\uFFFD", parts);
    g_string_append(out, clean);
}

GString *stele_page_start(const char *title)
{
    GString *page = g_string_new(NULL);
    stele_markup(page,
                 "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                 "<meta http-equiv=\"Content-Security-Policy\" content=\"" STELE_PAGE_POLICY "\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<title>%s</title>\n",
                 title);
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n", page_style);
    return page;
}

GBytes *stele_page_finish(GString *page)
{
    return g_string_free_to_bytes(g_string_append(page, "</body>\n</html>\n"));
}
