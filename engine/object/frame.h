/* Which part of a picture is held in memory, and at what scale. */
#ifndef STELE_ENGINE_OBJECT_FRAME_H
#define STELE_ENGINE_OBJECT_FRAME_H

#include "engine/image/plane.h"
#include "kernels/region.h"

/* The picture is made `scale` times as large, and `box` is then cut from it. */
typedef struct {
    double scale;
    stele_box box;
} stele_frame;

/* For the damaged picture: all of it if that is at most `most_area` pixels. Else it is reduced as
 * far as its letters allow, and then cropped; the damage is always inside. */
stele_frame stele_frame_choose(int width, int height, float letter_height, stele_box damage,
                               double most_area);

/* Up to about `most_area` pixels of the scaled picture, centred on `wanted`, which they include. */
stele_frame stele_frame_around(int width, int height, double scale, stele_box wanted,
                               double most_area);

/* A box of the picture in the frame's pixels, and back. Neither is clipped. */
stele_box stele_frame_enter(const stele_frame *frame, stele_box box);
stele_box stele_frame_leave(const stele_frame *frame, stele_box box);

/* Samples one of the frame's planes at each of a region's positions in the picture. The values go
 * `stride` apart. */
void stele_frame_gather(float *values, size_t stride, const stele_frame *frame,
                        const stele_plane *plane, const stele_region *region);

/* The positions of a region at which the plane is above `least`. As for any region, the caller owns
 * the result. */
stele_region *stele_frame_select(const stele_frame *frame, const stele_plane *plane,
                                 const stele_region *region, float least);

/* Sets to `value` each pixel of the plane that any part of a region in the picture falls on. */
void stele_frame_paint(stele_plane *plane, const stele_frame *frame, const stele_region *region,
                       float value);

#endif
