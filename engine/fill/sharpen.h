/* Gives mended strokes the edges that the hand's own have, which a sketch is too small to show. */
#ifndef STELE_ENGINE_FILL_SHARPEN_H
#define STELE_ENGINE_FILL_SHARPEN_H

#include "engine/object/field.h"
#include "engine/watch.h"

/* Replaces *mended, a sketch's grey, by that of a larger sketch, if the picture has the detail.
 * `strokes` is the fill's. */
stele_status stele_sharpen_strokes(stele_plane *mended, const stele_fields *fields,
                                   const stele_plane *strokes, const stele_watch *watch,
                                   stele_error *err);

#endif
