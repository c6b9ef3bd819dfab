/* Small pictures in memory and in scratch files. All of it is valid until the test ends. */
#ifndef STELE_TESTS_SUPPORT_PICTURES_H
#define STELE_TESTS_SUPPORT_PICTURES_H

#include <stdint.h>

#include "engine/picture/picture.h"

typedef struct {
    int width, height, bands;
    int full;     /* 255 or 65535. */
    int *samples; /* [y][x][band] */
} raster;

raster raster_black(int width, int height, int bands, int full);

/* Every sample is drawn from 0 to full. */
raster raster_random(int width, int height, int bands, int full, uint64_t seed);

/* Rows of dark bars and rings, `letter` pixels high, on a grainy 8-bit surface of this colour. */
raster raster_stone(int width, int height, int letter, const int rgb[3], uint64_t seed);

/* 8-bit grey: 255 in the box, else 0. */
raster raster_mask(int width, int height, stele_box box);

int *raster_at(const raster *picture, int x, int y);

/* Sets each pixel in the box to these `bands` samples. */
void raster_fill(const raster *picture, stele_box box, const int *samples);

/* The mean of one band over the box. */
double raster_mean(const raster *picture, stele_box box, int band);

/* How many pixels differ between two pictures of one shape, outside the box. */
int raster_changes_outside(const raster *a, const raster *b, stele_box box);

/* The caller owns the result, and may add metadata before image_save. */
VipsImage *raster_image(const raster *picture);

/* Both return the path. The name's extension picks the format, and libvips's options may follow
 * it: "a.jpg[Q=95]". image_save releases the image. */
const char *image_save(VipsImage *image, const char *name);
const char *raster_save(const raster *picture, const char *name);

/* As displayed, through libvips's own choice of loader. */
raster raster_load(const char *path);

/* A TIFF of `size` bytes, with these tags, each an id and one SHORT, and then zeros. Unlike
 * libvips's, and like a scanner's, it has its directory first. Returns the path. */
const char *tiff_of_tags(const char *name, const int tags[][2], int count, size_t size);

/* Through Stele's own loaders, which must succeed. The caller closes the picture. */
stele_picture *picture_open(const char *path);
stele_picture *picture_decode(stele_picture *picture);

#endif
