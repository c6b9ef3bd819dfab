/* The letters of a line that have no box: where they stood, and whether they may be drawn. */
#ifndef STELE_ENGINE_GLYPHS_RUNS_H
#define STELE_ENGINE_GLYPHS_RUNS_H

#include "engine/glyphs/choice.h"

/* Sets the outcomes of the signs from `first` up to `end`, none of which is among the line's known
 * letters. Either neighbour, but not both, may be NULL. false when memory ran out. */
bool stele_run_place(stele_outcome *outcomes, int first, int end, const stele_known_letter *left,
                     const stele_known_letter *right, const stele_setting *setting);

#endif
