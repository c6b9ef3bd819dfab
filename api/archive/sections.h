/* The longer parts of report.html. Each writes nothing where the report has nothing for it. */
#ifndef STELE_API_ARCHIVE_SECTIONS_H
#define STELE_API_ARCHIVE_SECTIONS_H

#include "api/archive/markup.h"
#include "api/archive/members.h"

/* `view` is the closest preview, or NULL. */
void stele_html_letters(GString *page, const json_t *report, const json_t *view);

void stele_html_metrics(GString *page, const json_t *report);
void stele_html_optimizer(GString *page, const json_t *report);

#endif
