/* The height of a picture's letters, in any script and without reading them. */
#ifndef STELE_ENGINE_LETTERS_HEIGHT_H
#define STELE_ENGINE_LETTERS_HEIGHT_H

#include "engine/error.h"
#include "engine/image/plane.h"

/* Pass a copy of the whole picture reduced to about this many pixels, if it has more. A larger
 * one costs more and is no more accurate. */
enum { STELE_HEIGHT_AREA = 1 << 20 };

typedef struct {
    float pixels;     /* Of the plane measured. Always above 0, but a guess unless `sure`. */
    float confidence; /* From 0 to 1. */
    bool sure;        /* Confident enough to resample by. */
} stele_height;

/* grey runs from 0 to 1. damage is NULL or of the same size: 1 where grey is to be ignored, else
 * 0, or the share between. Fails only for want of memory. */
stele_status stele_height_measure(stele_height *height, const stele_plane *grey,
                                  const stele_plane *damage, stele_error *err);

#endif
