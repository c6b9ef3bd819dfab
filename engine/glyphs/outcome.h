/* The rules for what may be drawn. */
#ifndef STELE_ENGINE_GLYPHS_OUTCOME_H
#define STELE_ENGINE_GLYPHS_OUTCOME_H

#include "engine/glyphs/choice.h"

/* An erasure that is kept outranks any other reason. */
stele_outcome stele_outcome_missing(const stele_sign *sign, stele_letter_reason reason,
                                    const stele_glyph_task *task);

/* For a letter that only its neighbours place. The choice has a box, but may have no glyph. `slack`
 * is the room that its run leaves unexplained, where 1 is as much as is usual. */
stele_outcome stele_outcome_of_unseen(const stele_sign *sign, const stele_choice *choice,
                                      float slack, const stele_glyph_task *task);

/* For a letter that was seen or pinned. The choice may have no glyph. */
stele_outcome stele_outcome_of_anchored(const stele_sign *sign, const stele_place *place,
                                        const stele_choice *choice, const stele_glyph_task *task);

/* Whether the damage takes enough of a box to be worth a glyph. */
bool stele_box_is_damaged(stele_box box, const stele_glyph_task *task);

#endif
