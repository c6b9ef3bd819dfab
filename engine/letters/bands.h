/* Pieces of lines of writing: bands full of upright strokes, with a quiet gap above and below. */
#ifndef STELE_ENGINE_LETTERS_BANDS_H
#define STELE_ENGINE_LETTERS_BANDS_H

#include "engine/image/plane.h"

enum {
    STELE_BAND_LOWEST = 7,  /* Pixels: nothing smaller is a letter. */
    STELE_BAND_HEIGHT = 18, /* Bands are found best at about this; resize the picture to suit. */
};

typedef struct {
    float x, y;     /* Its middle. */
    float height;   /* At right angles to the line. */
    float slope;    /* Pixels down for each pixel across. */
    float evidence; /* Above 0. It adds up along a line, however the bands overlap. */
} stele_band;

typedef struct {
    stele_band *items; /* The caller frees them. */
    int count;
} stele_bands;

/* Finds the bands from `lowest` to `highest` pixels tall, none below STELE_BAND_LOWEST. damage is
 * NULL or of grey's size. false when memory ran out, and *bands is then empty. */
bool stele_bands_find(stele_bands *bands, const stele_plane *grey, const stele_plane *damage,
                      int lowest, int highest);

#endif
