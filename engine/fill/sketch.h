/* Part of a field's grey at the one small scale at which strokes are compared. */
#ifndef STELE_ENGINE_FILL_SKETCH_H
#define STELE_ENGINE_FILL_SKETCH_H

#include "engine/object/field.h"

enum {
    STELE_SKETCH_LETTER = 32, /* A letter's height, in a sketch's pixels. */
    STELE_SKETCH_MARGIN = 20, /* Empty pixels on each side, so that no window runs off it. */
};

typedef struct {
    stele_plane grey;  /* The mean of the pixels that count; 0 where none does. */
    stele_plane share; /* How much of each pixel counts, from 0 to 1. */
} stele_sketch;

typedef struct {
    float x, y;
} stele_scaling;

/* A letter's height in the field's unstretched sketch: less than STELE_SKETCH_LETTER only where a
 * large picture has smaller letters than that. */
float stele_sketch_letter(const stele_field *field);

/* Counts the pixels where `counted`, of the field's size, is 1. false when memory ran out.
 * Always release *out. */
bool stele_sketch_make(stele_sketch *out, const stele_field *field, const stele_plane *counted,
                       stele_scaling stretch);

/* From a field's size to its sketch's. */
stele_plane stele_sketch_reduce(const stele_plane *plane, const stele_field *field,
                                stele_scaling stretch);

/* From a sketch's size to its field's, for the pixels where `wanted`, of the field's size, is above
 * 0. Others are 0. */
stele_plane stele_sketch_enlarge(const stele_plane *plane, const stele_plane *wanted);

/* What the grey has between two Gaussians, of which the first may be 0; times the share. */
stele_plane stele_sketch_band(const stele_sketch *sketch, float fine, float broad);

/* The mean square of that over the counted pixels within about `sigma`. */
stele_plane stele_sketch_energy(const stele_sketch *sketch, float fine, float broad, float sigma);

/* The value that this share of a plane's is below, among a sample of the counted pixels; 1 if
 * there are none. */
float stele_sketch_quantile(const stele_sketch *sketch, const stele_plane *plane, float share);

/* Accepts all zero, and leaves it so. */
void stele_sketch_release(stele_sketch *sketch);

#endif
