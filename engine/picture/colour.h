/* Between a picture's own samples and the working copy's RGB, which runs from 0 to 1. */
#ifndef STELE_ENGINE_PICTURE_COLOUR_H
#define STELE_ENGINE_PICTURE_COLOUR_H

#include <glib.h>

enum { STELE_SHADES = 17 };

/* With no transforms, grey and RGB pass as they are, and CMYK by plain arithmetic. */
typedef struct {
    int channels; /* 1, 3 or 4. */
    float
        black[STELE_SHADES]; /* The share of CMYK's darkness that black ink gives, light to dark. */
    struct stele_shaper *shaper; /* Stands in for to_srgb where it can. */
    void *to_srgb, *from_srgb;
} stele_colour_space;

/* Samples are [count][channels] of 16 bits, and rgb is [count][3]. Safe from many threads. */
void stele_colour_to_rgb(const stele_colour_space *colour, const guint16 *samples, size_t count,
                         float *rgb);

/* One pixel. */
void stele_colour_from_rgb(const stele_colour_space *colour, const float rgb[3], guint16 *samples);

/* Makes the working copy sRGB by the profile, which may be NULL or broken. `neighbours` are samples
 * that new ones must match: if they would not come back from sRGB, the profile is not used. With
 * none, nothing can be converted back. */
void stele_colour_manage(stele_colour_space *colour, GBytes *profile, const guint16 *neighbours,
                         size_t count);

void stele_colour_release(stele_colour_space *colour);

#endif
