/* Writing HTML and XML in which text stays text. */
#ifndef STELE_API_ARCHIVE_MARKUP_H
#define STELE_API_ARCHIVE_MARKUP_H

#include <glib.h>

/* As printf, with every argument escaped for an element or a quoted attribute. A character that
 * XML forbids becomes U+FFFD. Strings are valid UTF-8. GLib misreads a precision of `*`. */
void stele_markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The start of a page that holds its own style, runs no script and loads nothing. The caller
 * writes the body, and stele_page_finish frees the string. */
GString *stele_page_start(const char *title);
GBytes *stele_page_finish(GString *page);

/* Whatever a browser allows such a page, as a Content-Security-Policy. */
#define STELE_PAGE_POLICY "default-src 'none'; img-src data:; style-src 'unsafe-inline'"

#endif
