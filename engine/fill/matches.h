/* The windows of a hand that are most like given ones. */
#ifndef STELE_ENGINE_FILL_MATCHES_H
#define STELE_ENGINE_FILL_MATCHES_H

#include "engine/fill/hand.h"

enum {
    STELE_WINDOW = 32,       /* A window's side. */
    STELE_MOST_MATCHES = 64, /* For one window. */
    STELE_QUERY_BATCH = 20,  /* Windows searched for together. */
};

/* Arranges a hand's places for searching by windows of one reach. */
typedef struct {
    const stele_hand *hand;
    int step; /* The first, rough search looks at every step'th pixel. */
    float taper[STELE_WINDOW][STELE_WINDOW];
    float *samples;
} stele_index;

typedef struct {
    float grey[STELE_WINDOW][STELE_WINDOW];
    float trust[STELE_WINDOW][STELE_WINDOW]; /* From 0 to 1. */
} stele_query;

typedef struct {
    stele_hand_place place;
    float gain;  /* The contrast that suits it best, within limits. */
    float error; /* The weighted mean of the squared differences. */
} stele_likeness;

typedef struct {
    stele_likeness items[STELE_MOST_MATCHES]; /* The best first. */
    int count;
    float energy; /* The error that a blank window has. */
} stele_matches;

/* The windows' weight falls to 0 at 6 steps from their middle; step is 2 or 3. Borrows hand.
 * false when memory ran out. Always release *out. */
bool stele_index_build(stele_index *out, const stele_hand *hand, int step);

void stele_index_release(stele_index *index);

/* The window of two planes of a sketch's size at (x, y). */
void stele_query_cut(stele_query *out, const stele_plane *grey, const stele_plane *trust, int x,
                     int y);

/* Up to `wanted` matches for each of up to STELE_QUERY_BATCH queries. Any thread may call it. */
void stele_matches_find(stele_matches *out, const stele_index *index, const stele_query *queries,
                        int count, int wanted);

#endif
