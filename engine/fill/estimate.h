/* The strokes under the damage, at a sketch's scale, from overlapping windows. */
#ifndef STELE_ENGINE_FILL_ESTIMATE_H
#define STELE_ENGINE_FILL_ESTIMATE_H

#include "engine/fill/remains.h"

/* One sweep of windows over what is wanted. */
typedef struct {
    int step;      /* The windows' size, as stele_index_build takes it. */
    int stride;    /* From one window to the next. */
    float least;   /* A window with no more than this share of its middle wanted is skipped. */
    int matches;   /* For each window. */
    float choosy;  /* As stele_kriging_estimate takes it. */
    float belief;  /* How far the estimate so far counts in matching, from 0 to 1. */
    float earlier; /* How far it counts in the result. */
} stele_round;

/* *out is the remains' grey, mended at least where `wanted` is 1. Always release it. */
stele_status stele_estimate_strokes(stele_plane *out, const stele_hand *hand,
                                    const stele_remains *remains, const stele_plane *wanted,
                                    const stele_round *rounds, int count, const stele_watch *watch,
                                    stele_error *err);

#endif
