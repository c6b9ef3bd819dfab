/* The report of a restoration, as docs/report.md describes it. */
#ifndef STELE_API_REPORT_H
#define STELE_API_REPORT_H

#include <jansson.h>

#include "engine/findings.h"

/* The caller owns the result; NULL when memory ran out. */
json_t *stele_report_json(const stele_findings *findings);

#endif
