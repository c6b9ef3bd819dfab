/* What a line would score by chance. */
#ifndef STELE_ENGINE_ALIGN_DECOYS_H
#define STELE_ENGINE_ALIGN_DECOYS_H

#include "engine/align/path.h"

typedef struct {
    float mean, variance; /* NaN when memory ran out. */
} stele_chance;

/* Scores `count` passages, at least 2, that have this one's shape but letters drawn at random from
 * `text`, which has at least one sign. */
stele_chance stele_decoys_score(const stele_ribbon *ribbon, stele_passage passage,
                                stele_passage text, int count);

#endif
