/* The letters whose boxes can be relied on, and from which the others are placed. */
#ifndef STELE_ENGINE_GLYPHS_ANCHORS_H
#define STELE_ENGINE_GLYPHS_ANCHORS_H

#include "engine/glyphs/layout.h"

enum { STELE_LOWEST_LETTER = 6 }; /* Pixels. None could be made out in less. */

bool stele_box_is_letter_shaped(stele_box box);

/* Whether the alignment has a box for a sign that rests on more than its neighbours' boxes. */
bool stele_sign_is_anchor(const stele_glyph_task *task, int sign);

/* A layout with only its lines and their letters, and no measures yet. The caller releases it. */
stele_text_layout stele_anchors_gather(const stele_glyph_task *task);

#endif
