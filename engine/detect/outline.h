/* The exact extent of a patch, from what its own pixels look like. */
#ifndef STELE_ENGINE_DETECT_OUTLINE_H
#define STELE_ENGINE_DETECT_OUTLINE_H

#include "engine/detect/looks.h"

/* The shape round a seed whose tone and grain are likelier the seed's than those of its
 * surroundings. Both lie in `box`. It may be empty. */
stele_plane stele_outline_find(const stele_looks *looks, const stele_plane *seed, stele_box box);

#endif
