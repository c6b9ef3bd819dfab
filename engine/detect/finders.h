/* The kinds of damage. Each finder returns a shape of the scene's size, as in shapes.h. */
#ifndef STELE_ENGINE_DETECT_FINDERS_H
#define STELE_ENGINE_DETECT_FINDERS_H

#include "engine/detect/looks.h"

/* Pits whose shadow is deeper and wider than any stroke's, and gaps that show a pale backdrop. */
stele_plane stele_find_holes(const stele_looks *looks);

/* Chips and worn patches: areas of another tone or grain, with a clear rim and no sound strokes. */
stele_plane stele_find_patches(const stele_looks *looks);

/* Cracks and scratches: grooves that run on where the hand's strokes do not. None is sought in
 * the patches already found. */
stele_plane stele_find_cracks(const stele_looks *looks, const stele_plane *patches);

#endif
