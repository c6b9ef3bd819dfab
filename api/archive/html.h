/* report.html: a restoration's report as one page, for a curator. */
#ifndef STELE_API_ARCHIVE_HTML_H
#define STELE_API_ARCHIVE_HTML_H

#include <glib.h>
#include <jansson.h>

/* previews is as previews.h writes them, or NULL. The caller owns the result. */
GBytes *stele_report_html(const json_t *report, const json_t *previews);

#endif
