/* The clearest stretches of a picture's lines, cut out and made fit for OCR. */
#ifndef STELE_ENGINE_LETTERS_EXCERPTS_H
#define STELE_ENGINE_LETTERS_EXCERPTS_H

#include "engine/letters/bands.h"

enum { STELE_EXCERPTS_MOST = 16, STELE_EXCERPT_LETTER_HEIGHT = 32 };

/* The picture or an exemplar. The copy made for stele_height_measure will do. */
typedef struct {
    const stele_plane *grey;   /* From 0 to 1. */
    const stele_plane *damage; /* NULL, or of the same size, with 1 on the damage. */
    float letter_height;       /* In grey's pixels. */
    float scale;               /* One of grey's pixels, in the picture's pixels. */
} stele_sheet;

typedef struct {
    stele_plane line; /* Level, evenly lit, dark on light, and blank on the damage. */
    stele_plane lost; /* One row: the share of each column that is damaged. */
    float scale;      /* One of its pixels, in the picture's pixels. */
} stele_excerpt;

typedef struct {
    stele_excerpt items[STELE_EXCERPTS_MOST];
    int count;
} stele_excerpts;

/* What lies round a band's middle, `length` pixels along it and `depth` letter heights across, with
 * letters of an excerpt's height. */
stele_plane stele_band_level(const stele_plane *plane, const stele_band *band, float length,
                             float depth);

/* The stretch of `length` round a band's middle. false when memory ran out. The caller releases
 * both planes either way. */
bool stele_excerpt_cut(stele_excerpt *excerpt, const stele_sheet *sheet, const stele_band *band,
                       float length);

/* Adds up to `wanted` that do not overlap, the clearest first. false when memory ran out. */
bool stele_excerpts_add(stele_excerpts *excerpts, const stele_sheet *sheet, int wanted);

void stele_excerpts_release(stele_excerpts *excerpts);

#endif
