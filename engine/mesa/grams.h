/* The Gram matrices of a picture: what MESA knows of an exemplar. */
#ifndef STELE_ENGINE_MESA_GRAMS_H
#define STELE_ENGINE_MESA_GRAMS_H

#include "engine/vgg/canvas.h"
#include "engine/vgg/vgg.h"
#include "engine/watch.h"

/* Plain host memory (1.4 MB for VGG), so it may be kept from job to job. */
typedef struct {
    int channels[STELE_TAPS];
    float *matrix[STELE_TAPS]; /* NULL where the tap was not asked for, or has no position. */
} stele_grams;

/* Measures the first `taps` taps over `region`, or over the whole canvas if that is NULL.
 * The caller releases *out, which is all zero after a failure. */
stele_status stele_grams_measure(stele_grams *out, stele_vgg *vgg, const stele_canvas *canvas,
                                 const stele_region *region, int taps, const stele_watch *watch,
                                 stele_error *err);

/* Accepts all zero, and leaves it so. */
void stele_grams_release(stele_grams *grams);

#endif
