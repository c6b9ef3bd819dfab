/* Where on a scene the writing is, apart from its margins, mouldings and edges. */
#ifndef STELE_ENGINE_DETECT_RULING_H
#define STELE_ENGINE_DETECT_RULING_H

#include "engine/detect/looks.h"

/* Leaves only the parts that are long and lie along the lines, as an erasure does. */
void stele_ruling_keep_strips(stele_plane *shape, float letter_height);

/* Makes `slope`, `bands`, `text` and `inland`, from the scene and the strokes. false when memory
 * ran out. */
bool stele_ruling_draw(stele_looks *looks);

#endif
