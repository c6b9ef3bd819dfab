/* The hand's intact writing, as a stock of letter-sized windows to compare damaged places with. */
#ifndef STELE_ENGINE_FILL_HAND_H
#define STELE_ENGINE_FILL_HAND_H

#include "engine/fill/sketch.h"
#include "engine/watch.h"

enum {
    STELE_HAND_LAGS = 15, /* How far apart, each way, the covariance of two pixels is known. */
    STELE_HAND_SPAN = 2 * STELE_HAND_LAGS + 1,
};

/* A window of a sketch, named by the pixel below and right of its middle. */
typedef struct {
    int sketch, x, y;
} stele_hand_place;

/* Of two pixels, by how far the second is below and right of the first, plus STELE_HAND_LAGS. */
typedef struct {
    float at[STELE_HAND_SPAN][STELE_HAND_SPAN];
} stele_covariance;

typedef struct {
    float contrast; /* The root mean square of the intact grey, above 0: the picture's, unless it
                       has no places. */
    stele_sketch *sketches; /* The picture's is first. Each has a root mean square of 1. */
    int sketch_count;
    stele_hand_place *places; /* Their number is bounded, however much writing there is. */
    int place_count;          /* May be 0. */
    stele_covariance covariance;
} stele_hand;

/* The sketches are stretched by `zoom`. Always release *out. */
stele_status stele_hand_collect(stele_hand *out, const stele_fields *fields, float zoom,
                                const stele_watch *watch, stele_error *err);

/* Accepts all zero, and leaves it so. */
void stele_hand_release(stele_hand *hand);

#endif
