/* Strokes are mended without regard to the reading, which could undo an ancient erasure. */
#ifndef STELE_ENGINE_GLYPHS_ERASURES_H
#define STELE_ENGINE_GLYPHS_ERASURES_H

#include "engine/glyphs/glyphs.h"

/* Returns the damage over letters that are to stay erased to blank surface. */
stele_status stele_erasures_keep(stele_fill *fill, const stele_outcome *outcomes,
                                 const stele_glyph_task *task, stele_error *err);

#endif
