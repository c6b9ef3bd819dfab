/* The colour that blank surface would have, under the damage as well as round it. */
#ifndef STELE_ENGINE_FILL_TONE_H
#define STELE_ENGINE_FILL_TONE_H

#include "engine/fill/blank.h"

/* Sets blank->tone from its clear cells, of which there are some. `lighting` is as in
 * stele_blank_find. false when memory ran out. */
bool stele_tone_find(stele_blank *blank, const stele_lighting *lighting);

#endif
