/* A picture cut into overlapping upright strips, each summed along the slant of the writing. */
#ifndef STELE_ENGINE_LETTERS_STRIPS_H
#define STELE_ENGINE_LETTERS_STRIPS_H

#include "engine/image/plane.h"

enum { STELE_STRIP_WIDTH = 96 };

typedef struct {
    int count;
    int width;   /* STELE_STRIP_WIDTH, or less in a narrower picture. */
    float step;  /* From one strip to the next. */
    float slope; /* Pixels down for each pixel across. */
    /* One row for each strip. Value y is a running sum over the picture's rows above y, as they
     * are numbered at the strip's middle. */
    stele_plane strokes; /* The strength of the intact pixels' upright strokes. */
    stele_plane bars;    /* The strength of their level ones. */
    stele_plane intact;  /* Their number. */
} stele_strips;

/* damage is NULL or of grey's size. false when memory ran out. Release *strips either way. */
bool stele_strips_cut(stele_strips *strips, const stele_plane *grey, const stele_plane *damage);

void stele_strips_release(stele_strips *strips);

/* Over the picture's rows from `top` up to, but not including, `bottom`. */
static inline float stele_strip_intact(const stele_strips *strips, int strip, int top, int bottom)
{
    const float *sums = stele_plane_row(&strips->intact, strip);
    return sums[bottom] - sums[top];
}

/* The mean strength over the same rows; 0 where nothing is intact. */
static inline float stele_strip_strokes(const stele_strips *strips, int strip, int top, int bottom)
{
    const float *sums = stele_plane_row(&strips->strokes, strip);
    return (sums[bottom] - sums[top]) / (stele_strip_intact(strips, strip, top, bottom) + 0.01F);
}

/* How much stronger the upright strokes are than the level ones, over the same rows. */
static inline float stele_strip_uprightness(const stele_strips *strips, int strip, int top,
                                            int bottom)
{
    const float *strokes = stele_plane_row(&strips->strokes, strip);
    const float *bars = stele_plane_row(&strips->bars, strip);
    return (strokes[bottom] - strokes[top]) / (bars[bottom] - bars[top] + 0.01F);
}

#endif
