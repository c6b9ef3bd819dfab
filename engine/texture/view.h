/* A picture as the network is shown it. */
#ifndef STELE_ENGINE_TEXTURE_VIEW_H
#define STELE_ENGINE_TEXTURE_VIEW_H

#include "engine/picture/lighting.h"
#include "engine/vgg/canvas.h"

/* What takes the lighting's place. Being the same for every picture, it lets an exemplar's Grams
 * serve them all. */
#define STELE_NEUTRAL 0.5F

typedef struct {
    const stele_picture *picture;
    const stele_lighting *lighting; /* Needed by `unlit` and by bare surface. */
    bool unlit;                     /* Under an even, neutral light instead of its own. */
    bool grey;
    const stele_region *covered; /* NULL, or a part to show otherwise than it is: */
    const float *cover; /* as these pixels, [covered->area][3], or if NULL as bare surface. */
} stele_view;

/* Borrows the view. */
stele_canvas stele_view_canvas(stele_view *view);

/* Sets each pixel's channels to their mean. */
void stele_pixels_make_grey(float *rgb, size_t count);

#endif
