/* The light and colour of a surface, apart from what is written on it. It is smooth, so it is kept
 * on a coarse grid. */
#ifndef STELE_ENGINE_PICTURE_LIGHTING_H
#define STELE_ENGINE_PICTURE_LIGHTING_H

#include "engine/picture/overview.h"

typedef struct {
    int width, height; /* The picture's. Change them when it is resampled. */
    stele_plane colour[3];
} stele_lighting;

/* A Gaussian mean of the counted pixels, carried on across holes of any size; sigma is in the
 * picture's pixels. At least one pixel must have been counted. Always release *out. */
stele_status stele_lighting_measure(stele_lighting *out, const stele_overview *overview,
                                    float sigma, stele_error *err);

/* Adds `times` the lighting to rgb, which holds the pixels of row y from x0 up to x1. */
void stele_lighting_add(const stele_lighting *lighting, float times, int y, int x0, int x1,
                        float *rgb);

/* The same for a region's pixels, as [area][3]. */
void stele_lighting_add_over(const stele_lighting *lighting, float times,
                             const stele_region *region, float *rgb);

/* Accepts all zero, and leaves it so. */
void stele_lighting_release(stele_lighting *lighting);

#endif
