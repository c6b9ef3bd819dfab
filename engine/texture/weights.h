/* Each layer's share of MESA's loss. */
#ifndef STELE_ENGINE_TEXTURE_WEIGHTS_H
#define STELE_ENGINE_TEXTURE_WEIGHTS_H

#include "engine/work.h"

/* By the options' rule. Letter widths are taken from given boxes, else from the reading's letters,
 * else by OCR, for which the exemplars must have been surveyed; they go in the findings. */
stele_status stele_weights_choose(double weights[STELE_TAPS], stele_work *work, stele_error *err);

#endif
