/* The structure that is put under the mask, before the texture pass. */
#ifndef STELE_ENGINE_FILL_FILL_H
#define STELE_ENGINE_FILL_FILL_H

#include "engine/object/field.h"

/* Planes of the picture's field. Surface, strokes and letters fill it in that order; each changes
 * `detail` only under the damage, and says where in its own plane, from 0 to 1. */
typedef struct {
    stele_plane vouched;    /* Where a letter is known to stand, most of which survives. */
    stele_plane worn;       /* Where faint traces survive under the damage. */
    stele_plane surface[3]; /* Blank surface under all the damage, as detail. */
    stele_plane detail[3];  /* The result so far; the picture's own outside the damage. */
    stele_plane strokes;    /* Where enough survived to mend strokes. */
    stele_plane letters;    /* Where a glyph was drawn. */
} stele_fill;

/* `detail` is the field's, and 0 under the damage; all else is 0. Always release *out. */
stele_status stele_fill_start(stele_fill *out, const stele_field *field, stele_error *err);

/* Returns the damage to blank surface where `chosen` is above 0. */
void stele_fill_blank(stele_fill *fill, const stele_field *field, const stele_plane *chosen);

/* The way back to the picture: sets pixels, [damage->area][3], to the detail under the lighting. */
void stele_fill_light(float *pixels, const stele_fill *fill, const stele_frame *frame,
                      const stele_lighting *lighting, const stele_region *damage);

/* Accepts all zero, and leaves it so. */
void stele_fill_release(stele_fill *fill);

#endif
