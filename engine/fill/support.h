/* Where enough of the letters is left to say how they went on. */
#ifndef STELE_ENGINE_FILL_SUPPORT_H
#define STELE_ENGINE_FILL_SUPPORT_H

#include "engine/fill/sketch.h"

/* `lost` has a sketch's size, and is 1 where nothing survives. The result is 0 wherever a whole
 * letter could lie in that, and rises to 1 just beyond. */
stele_plane stele_support_measure(const stele_plane *lost);

#endif
