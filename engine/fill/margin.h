/* The sound surface that a generous mask takes in around the damage. */
#ifndef STELE_ENGINE_FILL_MARGIN_H
#define STELE_ENGINE_FILL_MARGIN_H

#include "engine/fill/sketch.h"

/* The share of `damaged` without its margin: outside `core`, it is 0 wherever the mask's edge has
 * another tone or grain than the core nearby. `contrast` is the hand's. */
stele_plane stele_margin_trim(const stele_sketch *damaged, const stele_plane *core, float contrast);

#endif
