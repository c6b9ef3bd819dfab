/* The report's account of what a result came from: inputs, weights, libraries and device. */
#ifndef STELE_API_PROVENANCE_H
#define STELE_API_PROVENANCE_H

#include <jansson.h>

#include "engine/findings.h"

/* The caller owns the result; NULL when memory ran out. */
json_t *stele_provenance_json(const stele_findings *findings);

#endif
