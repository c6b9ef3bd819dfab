/* How much of the true text Tesseract reads in a picture. */
#ifndef STELE_ENGINE_METRICS_LEGIBILITY_H
#define STELE_ENGINE_METRICS_LEGIBILITY_H

#include "engine/metrics/metrics.h"

/* The comparison has a reference, its text, or both. Every picture is read along the same lines,
 * so that only its pixels can change its score. */
stele_status stele_legibility_measure(stele_metrics *metrics, const stele_comparison *comparison,
                                      const stele_watch *watch, stele_error *err);

#endif
