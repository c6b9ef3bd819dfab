/* DeepFillv2's way across a hole: patch by patch from its edge, each going on from those before. */
#ifndef STELE_ENGINE_LEARNED_OUTWARD_H
#define STELE_ENGINE_LEARNED_OUTWARD_H

#include "engine/learned/learner.h"
#include "engine/learned/plate.h"

/* `colour` starts as a copy of the levelled plate's, and gets what the network adds to `grain`,
 * the blank surface under the damage. It is shown only the pixels where `shown` is 1. All have the
 * plate's size. */
stele_status stele_outward_fill(stele_plane colour[3], const stele_learner *learner,
                                const stele_plate *plate, const stele_plane *shown,
                                const stele_plane *grain, const stele_watch *watch,
                                stele_error *err);

#endif
