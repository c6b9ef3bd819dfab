/* A picture on a coarse grid: its colours with the strokes taken out, and where it is written. */
#ifndef STELE_ENGINE_OBJECT_GROUND_H
#define STELE_ENGINE_OBJECT_GROUND_H

#include "engine/picture/overview.h"

/* All its planes have one size. */
typedef struct {
    float letter_height; /* In their cells. */
    stele_plane seen;    /* 1 where a cell is free of damage, else 0. */
    /* Medians of the cells nearby, which pass over strokes and keep an object's edge sharp. They
     * are logarithms, so that light adds to them. */
    stele_plane colour[3];
    stele_plane marks; /* The square of how far stroke-sized things stand out from those colours. */
    stele_plane writing; /* At least 0: how far those marks stand in lines. */
} stele_ground;

/* letter_height is in the picture's pixels. false when memory ran out. Always release *out. */
bool stele_ground_find(stele_ground *out, const stele_overview *overview, float letter_height);

typedef struct {
    float red, green, blue; /* Logarithms, as above. */
} stele_colour;

static inline stele_colour stele_colour_at(const stele_plane planes[3], int cell)
{
    return (stele_colour){planes[0].values[cell], planes[1].values[cell], planes[2].values[cell]};
}

/* About the share by which the light differs, with hue counting for more. */
float stele_colour_contrast(stele_colour a, stele_colour b);

/* From a logarithm back to a value between 0 and 1. */
float stele_ground_value(float colour);

/* Accepts all zero, and leaves it so. */
void stele_ground_release(stele_ground *ground);

#endif
