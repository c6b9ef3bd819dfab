/* The Grams that the damage is made to match: each exemplar's, or those of the surface around. */
#ifndef STELE_ENGINE_TEXTURE_TARGETS_H
#define STELE_ENGINE_TEXTURE_TARGETS_H

#include "engine/work.h"

typedef struct {
    int count;
    stele_grams grams[STELE_MOST_EXEMPLARS];
} stele_targets;

/* The intact face within two letters of the damage, or any of it if none is so near; a sample where
 * that is more than `most` pixels. Empty if nothing is intact. The caller owns it. */
stele_region *stele_targets_ring(const stele_work *work, size_t most);

/* Measures the first `taps` taps. *out must be all zero, and is always to be released. */
stele_status stele_targets_measure(stele_targets *out, stele_work *work, int taps,
                                   stele_error *err);

void stele_targets_release(stele_targets *targets);

#endif
