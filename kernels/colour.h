/* Filters from and to the three colours are too thin for a matrix unit, so each back end has a
 * plain fp32 kernel for them, on weights in one order. */
#ifndef STELE_KERNELS_COLOUR_H
#define STELE_KERNELS_COLOUR_H

#include <stdlib.h>

#include "kernels/tensor.h"

enum { STELE_COLOUR_TERMS = 9 * STELE_COLOURS };

static inline bool stele_is_colour_filter(stele_filter_shape shape)
{
    return shape.inputs == STELE_COLOURS || shape.outputs == STELE_COLOURS;
}

static inline int stele_colour_filter_width(stele_filter_shape shape)
{
    return shape.inputs == STELE_COLOURS ? shape.outputs : shape.inputs;
}

/* From [outputs][9][inputs] to [9][3][width]. The caller frees it; NULL when memory ran out. */
static inline float *stele_colour_weights(stele_filter_shape shape, const float *weights)
{
    int width = stele_colour_filter_width(shape);
    float *ordered = (float *)malloc(sizeof(float) * STELE_COLOUR_TERMS * (size_t)width);
    for (int term = 0; ordered && term < STELE_COLOUR_TERMS; term++)
        for (int c = 0, tap = term / STELE_COLOURS, colour = term % STELE_COLOURS; c < width; c++)
            ordered[term * width + c] = shape.inputs == STELE_COLOURS
                                            ? weights[c * STELE_COLOUR_TERMS + term]
                                            : weights[(colour * 9 + tap) * width + c];
    return ordered;
}

#endif
