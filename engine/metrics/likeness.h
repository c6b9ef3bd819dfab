/* Seam and grain: how like its surroundings the inside of the mask is. No reference is needed. */
#ifndef STELE_ENGINE_METRICS_LIKENESS_H
#define STELE_ENGINE_METRICS_LIKENESS_H

#include "engine/metrics/scores.h"
#include "engine/picture/picture.h"

/* Reads only the tiles that the mask comes near. */
stele_status stele_likeness_measure(stele_scores *scores, const stele_picture *picture,
                                    const stele_region *mask, stele_error *err);

#endif
