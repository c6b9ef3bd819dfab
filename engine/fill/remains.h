/* What is left of the picture, and how far each pixel of it can be believed. */
#ifndef STELE_ENGINE_FILL_REMAINS_H
#define STELE_ENGINE_FILL_REMAINS_H

#include "engine/fill/hand.h"

/* In a sketch's pixels and the hand's contrast. */
typedef struct {
    stele_plane grey;        /* Traces are brought back to the contrast that they had. */
    stele_plane doubt;       /* The variance of grey's error; INFINITY where it says nothing. */
    stele_covariance errors; /* The correlation of those errors. */
} stele_remains;

/* From the picture outside its mask. false when memory ran out. Always release *out. */
bool stele_remains_gather(stele_remains *out, const stele_sketch *sound, float contrast);

/* Adds the picture under its mask, where that holds traces. false when memory ran out. */
bool stele_remains_add_traces(stele_remains *remains, const stele_hand *hand,
                              const stele_sketch *worn);

/* Accepts all zero, and leaves it so. */
void stele_remains_release(stele_remains *remains);

#endif
