/* A picture as the network sees it, read a box at a time. */
#ifndef STELE_ENGINE_VGG_CANVAS_H
#define STELE_ENGINE_VGG_CANVAS_H

#include "engine/error.h"
#include "kernels/region.h"

typedef struct {
    int width, height;
    /* Fills rgb as [y][x][3], nominally from 0 to 1. The box lies inside the canvas. Boxes are at
     * most about 1,000 px on a side, overlap a little, and come from top to bottom. */
    stele_status (*read)(void *context, stele_box box, float *rgb, stele_error *err);
    void *context;
} stele_canvas;

/* A whole picture in memory. */
typedef struct {
    int width, height;
    float *values; /* [y][x][3] */
} stele_rgb;

static inline float *stele_rgb_at(const stele_rgb *picture, int x, int y)
{
    return picture->values + 3 * ((size_t)y * (size_t)picture->width + (size_t)x);
}

/* Borrows the picture. */
stele_canvas stele_rgb_canvas(const stele_rgb *picture);

/* Fills pixels as [region->area][3]. */
void stele_rgb_gather(float *pixels, const stele_rgb *picture, const stele_region *region);

#endif
