/* A letter lifted from its surface, without its neighbours' strokes. */
#ifndef STELE_ENGINE_GLYPHS_CUTOUT_H
#define STELE_ENGINE_GLYPHS_CUTOUT_H

#include "engine/object/field.h"

typedef struct {
    stele_box window; /* The letter's box with a margin, in its field. */
    /* These three cover the window at a reduced scale. */
    stele_plane own;    /* 1 in the box, falling to 0 beyond it and on others' marks. */
    stele_plane weight; /* The same, but also 0 on the surface between the strokes. */
    stele_plane relief; /* Grey less the surface's, times the weight. */
    float tone[3];      /* The surface's detail. */
    float depth;        /* How far its strokes are from that. */
    float light;        /* The share of the relief's energy that is lighter than the surface. */
    /* Across and down, how much steeper its edges are towards light than towards dark: 0 for ink,
     * whose strokes have two sides alike. */
    float skew[2];
    float stray; /* The share of the strokes in the box that were not the letter's. */
} stele_cutout;

/* A mean skew under this shows no side from which the light falls. */
#define STELE_LEAST_SKEW 0.1F

/* false when memory ran out. Always release *out. */
bool stele_cutout_make(stele_cutout *out, const stele_field *field, stele_box box);

/* Accepts all zero. */
void stele_cutout_release(stele_cutout *cutout);

/* 0 up to `low`, and rising smoothly to 1 at `high`. */
static inline float stele_ramp(float value, float low, float high)
{
    if (value <= low) return 0;
    if (value >= high) return 1;
    float t = (value - low) / (high - low);
    return t * t * (3 - 2 * t);
}

#endif
