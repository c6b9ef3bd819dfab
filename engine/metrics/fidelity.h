/* PSNR and SSIM. */
#ifndef STELE_ENGINE_METRICS_FIDELITY_H
#define STELE_ENGINE_METRICS_FIDELITY_H

#include "engine/metrics/scores.h"
#include "engine/picture/picture.h"

/* Sets both, and their masked twins unless mask is NULL. */
stele_status stele_fidelity_measure(stele_scores *scores, const stele_picture *picture,
                                    const stele_picture *reference, const stele_region *mask,
                                    const stele_watch *watch, stele_error *err);

#endif
