/* What the writing on either side says of letters that nothing but the reading vouches for. */
#ifndef STELE_ENGINE_GLYPHS_FLANKS_H
#define STELE_ENGINE_GLYPHS_FLANKS_H

#include "engine/glyphs/choice.h"

/* Withdraws, or makes doubtful, those of a line's supplied letters that their flanks do not bear
 * out. false when memory ran out. */
bool stele_flanks_check(stele_outcome *outcomes, const stele_reading_line *text,
                        const stele_setting *setting);

#endif
