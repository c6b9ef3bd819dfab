/* Roman capitals: the engine's skeletons, with the weights and serifs that a mason gives them. */
#ifndef STELE_SAMPLE_ALPHABET_H
#define STELE_SAMPLE_ALPHABET_H

#include "engine/align/skeletons.h"

typedef stele_point point;

/* SWELL follows a broad brush: thick where it runs down to the right, thin across that. */
typedef enum { THICK, THIN, SWELL } stroke_weight;

enum { BARE = 0, FIRST = 1, LAST = 2, BOTH = FIRST | LAST };

typedef struct {
    stroke_weight weight;
    int serifs; /* Which ends have one. */
    stele_curve curve;
} stroke;

/* In letter heights: x from the left edge, y down from the top line. */
typedef struct {
    float width;
    stroke strokes[STELE_MOST_STROKES]; /* Unused ones have no points. */
} glyph;

/* A space gives the interpunct. The alphabet has only the letters that the sample uses. */
glyph glyph_for(char capital);

#endif
