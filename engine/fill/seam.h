/* From mended strokes at a sketch's scale to the field's own pixels and colours. */
#ifndef STELE_ENGINE_FILL_SEAM_H
#define STELE_ENGINE_FILL_SEAM_H

#include "engine/fill/fill.h"

/* Moves fill->detail toward `mended`, a sketch's grey, as far as fill->strokes says.
 * `sound` is 1 outside the damage. false when memory ran out. */
bool stele_seam_join(stele_fill *fill, const stele_field *field, const stele_plane *sound,
                     const stele_plane *mended);

#endif
