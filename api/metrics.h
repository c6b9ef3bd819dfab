/* Metrics as JSON. The caller owns each result; it is NULL when memory ran out. */
#ifndef STELE_API_METRICS_H
#define STELE_API_METRICS_H

#include <jansson.h>

#include "engine/metrics/scores.h"

/* Of STELE_AFTER or STELE_BEFORE; JSON's null if that picture was not judged. */
json_t *stele_metrics_json(const stele_metrics *metrics, int judged);

/* An evaluation's result: a report's `metrics`, with any `metrics_before` as a member. */
json_t *stele_evaluation_json(const json_t *report);

#endif
