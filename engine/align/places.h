/* From laid lines to the places of an alignment. */
#ifndef STELE_ENGINE_ALIGN_PLACES_H
#define STELE_ENGINE_ALIGN_PLACES_H

#include "engine/align/alignment.h"
#include "engine/align/laying.h"

/* Writes the places of the lines that fit well, but for pinned ones. `scale` is the page's. */
void stele_places_write(stele_alignment *alignment, const stele_reading *reading,
                        const stele_layings *layings, float scale);

#endif
