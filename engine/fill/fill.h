/* The structure that is put under the mask, before the texture pass. */
#ifndef STELE_ENGINE_FILL_FILL_H
#define STELE_ENGINE_FILL_FILL_H

#include "engine/object/field.h"

/* Planes of the picture's field. Surface, strokes and letters fill it in that order; each changes
 * `detail` only under the damage, and says where in its own plane, from 0 to 1. */
typedef struct {
    stele_plane worn;       /* Where faint traces survive under the damage. */
    stele_plane surface[3]; /* Blank surface under all the damage, as detail. */
    stele_plane detail[3];  /* The result so far; the picture's own outside the damage. */
    stele_plane strokes;    /* Where enough survived to mend strokes. */
    stele_plane letters;    /* Where a glyph was drawn. */
} stele_fill;

#endif
