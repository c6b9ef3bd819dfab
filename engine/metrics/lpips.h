/* LPIPS, version 0.1 (Zhang and others, 2018), on VGG16 and on AlexNet. */
#ifndef STELE_ENGINE_METRICS_LPIPS_H
#define STELE_ENGINE_METRICS_LPIPS_H

#include "engine/metrics/metrics.h"

/* The comparison has a reference. Weights that are missing or broken are no failure. */
stele_status stele_lpips_measure(stele_metrics *metrics, stele_engine *engine,
                                 const stele_comparison *comparison, const stele_watch *watch,
                                 stele_error *err);

#endif
