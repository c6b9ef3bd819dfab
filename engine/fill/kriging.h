/* The likeliest patch, given what is left of it and how its matches vary. */
#ifndef STELE_ENGINE_FILL_KRIGING_H
#define STELE_ENGINE_FILL_KRIGING_H

#include "engine/fill/matches.h"
#include "engine/fill/matrix.h"
#include "engine/fill/remains.h"

enum { STELE_PATCH = 16, STELE_PATCH_AREA = STELE_PATCH * STELE_PATCH };

/* Room for one thread to work in. */
typedef struct {
    float mean[STELE_PATCH_AREA];                    /* Of the matches. */
    stele_matrix_row deviations[STELE_MOST_MATCHES]; /* From that, times their weights' roots. */
    stele_matrix_row covariances[STELE_PATCH_AREA];  /* Of seen pixels with all pixels. */
    stele_matrix_row system[STELE_PATCH_AREA];       /* Of seen pixels with each other. */
} stele_kriging;

/* Sets patch, [STELE_PATCH_AREA], to the middle of the window at (x, y). A match counts in inverse
 * proportion to its error to the power of `choosy`. */
void stele_kriging_estimate(float *patch, stele_kriging *room, const stele_hand *hand,
                            const stele_matches *matches, float choosy,
                            const stele_remains *remains, int x, int y);

#endif
