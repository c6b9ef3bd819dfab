/* A decoder of our own, which gives a strip of rows at a time, as a libvips image. */
#ifndef STELE_ENGINE_FORMATS_STRIP_READER_H
#define STELE_ENGINE_FORMATS_STRIP_READER_H

#include <vips/vips.h>

typedef struct {
    int width, height, bands, depth;
    int colours;    /* 1, 3 or 4; 0 for a colour space that Stele does not take. */
    int strip_rows; /* How many are decoded at once. */
    /* Fills `rows` rows of 8 or 16 bits a sample. false, with libvips's error set, on failure. */
    bool (*decode)(void *context, int top, int rows, void *samples);
    void *context;
    GDestroyNotify release; /* Called on the context when the image goes, or cannot be made. */
} stele_strip_reader;

/* The caller owns the result, which is to be read from top to bottom. NULL on failure. */
VipsImage *stele_strip_reader_image(stele_strip_reader strips);

#endif
