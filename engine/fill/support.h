/* Where enough of the letters is left to say how they went on. */
#ifndef STELE_ENGINE_FILL_SUPPORT_H
#define STELE_ENGINE_FILL_SUPPORT_H

#include "engine/fill/remains.h"

/* `lost` has a sketch's size, and is 1 where nothing survives. The result is above 0 wherever a
 * letter could hide in that, and higher where all of one could. */
stele_plane stele_support_holes(const stele_plane *lost, float letter_height);

/* 1 where `lost` is near enough to something that survives for a stroke to be followed there. */
stele_plane stele_support_reach(const stele_plane *lost, const stele_plane *holes);

/* Fades from `mended` each mark that does not run in unbroken from what remains. Returns a plane
 * from 0 to 1: 1 outside the holes, and inside them only along the strong marks that do. */
stele_plane stele_support_enforce(stele_plane *mended, const stele_hand *hand,
                                  const stele_remains *remains, const stele_plane *holes,
                                  const stele_plane *reach);

#endif
