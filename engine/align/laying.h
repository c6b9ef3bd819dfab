/* One line of a reading laid along one ribbon, with each letter fitted closely. */
#ifndef STELE_ENGINE_ALIGN_LAYING_H
#define STELE_ENGINE_ALIGN_LAYING_H

#include "engine/align/path.h"

/* A letter as the object has it. */
typedef struct {
    stele_pose pose; /* Of its step's stencil. */
    float match;     /* With that stencil, there. */
    float hidden;    /* The share of it that is under the damage. */
} stele_spot;

typedef struct {
    int line; /* The reading's. */
    stele_passage passage;
    stele_ribbon ribbon;
    /* For each of the passage's signs. A spot means nothing where its step has no advance. */
    stele_step *steps;
    stele_spot *spots;
    float score; /* The path's. */
} stele_laying;

typedef struct {
    stele_laying *items; /* From the top down. */
    int count;
} stele_layings;

/* Finds the steps and spots, from the passage and a ribbon that was scored with these stencils.
 * false when memory ran out. */
bool stele_laying_fit(stele_laying *laying, const stele_stencils *stencils);

/* The track that its letters follow. */
stele_track stele_laying_track(const stele_laying *laying);

/* Around a letter's strokes, in the pixels of a field whose page has that scale. */
stele_box stele_laying_box(const stele_laying *laying, int sign, float scale);

/* How much more a free choice of letters gains than its own do, on what shows of some columns. */
float stele_laying_shortfall(const stele_laying *laying, int left, int right);

/* What the best reading of a letter's place gains without that letter. It may also take in `reach`
 * columns of each neighbour, as an N does the I that follows a V. */
float stele_laying_rival(const stele_laying *laying, int sign, int reach);

/* Of the letters that show. Both are above 0. */
typedef struct {
    float gain, match;
} stele_usual;

stele_usual stele_layings_usual(const stele_layings *layings);

/* These accept all zero, and leave it so. */
void stele_laying_release(stele_laying *laying);
void stele_layings_release(stele_layings *layings);

#endif
