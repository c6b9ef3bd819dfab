/* Roman capitals as the lines that a chisel follows. */
#ifndef STELE_SAMPLE_ALPHABET_H
#define STELE_SAMPLE_ALPHABET_H

enum { MOST_STROKES = 4, MOST_POINTS = 10 };

typedef struct {
    float x, y;
} point;

/* SWELL follows a broad brush: thick where it runs down to the right, thin across that. */
typedef enum { THICK, THIN, SWELL } stroke_weight;

enum { BARE = 0, FIRST = 1, LAST = 2, BOTH = FIRST | LAST };

typedef struct {
    stroke_weight weight;
    int serifs; /* Which ends have one. */
    int count;
    point points[MOST_POINTS]; /* A smooth curve runs through them. */
} stroke;

/* In letter heights: x from the left edge, y down from the top line. */
typedef struct {
    float width;
    stroke strokes[MOST_STROKES]; /* Unused ones have no points. */
} glyph;

/* A space gives the interpunct. The alphabet has only the letters that the sample uses. */
const glyph *glyph_for(char capital);

#endif
