/* A picture as a screen should show it. */
#ifndef STELE_ENGINE_PICTURE_DISPLAY_H
#define STELE_ENGINE_PICTURE_DISPLAY_H

#include "engine/picture/picture.h"

/* A decoded picture as three bands of 8-bit sRGB, on white where it is transparent. Pixels are
 * worked out as they are read, so resample the picture first for a small view. Save it stripped:
 * it inherits the picture's metadata. The caller owns the result, which may outlive the picture.
 * NULL when memory ran out. */
VipsImage *stele_picture_display(const stele_picture *picture);

#endif
