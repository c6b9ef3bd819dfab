/* The report's account of what was seen and what was made up. */
#ifndef STELE_API_EVIDENCE_H
#define STELE_API_EVIDENCE_H

#include <jansson.h>

#include "engine/findings.h"

/* Adds `face`, `regions`, `lines`, `letters` and `marked`. Takes over the report and gives it back,
 * or NULL when memory ran out. */
json_t *stele_report_add_evidence(json_t *report, const stele_findings *findings);

#endif
