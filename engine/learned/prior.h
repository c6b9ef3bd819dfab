/* Deep Image Prior: a network fitted to one picture learns its strokes sooner than its noise, and
 * carries them on where it is not told what to make. */
#ifndef STELE_ENGINE_LEARNED_PRIOR_H
#define STELE_ENGINE_LEARNED_PRIOR_H

#include "engine/learned/learner.h"
#include "engine/learned/plate.h"
#include "engine/nn/lbfgs.h"

/* Writes the plate's damage, as mended, into three planes of its size. Each tile of the damage has
 * a network of its own, like the learner's. *result is the first's, with the time of all; the
 * caller frees its losses, even after a failure. */
stele_status stele_prior_mend(stele_plane colour[3], stele_lbfgs_result *result,
                              const stele_learner *learner, const stele_plate *plate,
                              stele_lbfgs_limits limits, const stele_watch *watch,
                              stele_error *err);

#endif
