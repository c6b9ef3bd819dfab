#include "engine/fill/kriging.h"

#include <math.h>
#include <string.h>

#include "kernels/integers.h"
#include "kernels/vectorised.h"

enum { PATCH = STELE_PATCH, HALF = PATCH / 2, AREA = STELE_PATCH_AREA, LAGS = STELE_HAND_LAGS };
static_assert(AREA == (int)STELE_MATRIX_SIDE && LAGS == PATCH - 1, "a patch must fit both");

/* Returns the matches' variance, averaged over the patch. */
STELE_VECTORISED static float gather_matches(stele_kriging *room, const stele_hand *hand,
                                             const stele_matches *matches, float choosy)
{
    float weights[STELE_MOST_MATCHES], total = 0, variance = 0;
    for (int k = 0; k < matches->count; k++) {
        float closeness = (matches->items[0].error + 1e-3F) / (matches->items[k].error + 1e-3F);
        weights[k] = fmaxf(powf(closeness, choosy), 1e-6F);
        total += weights[k];
    }
    memset(room->mean, 0, sizeof room->mean);
    for (int k = 0; k < matches->count; k++) {
        stele_hand_place place = matches->items[k].place;
        const stele_plane *grey = &hand->sketches[place.sketch].grey;
        for (int y = 0; y < PATCH; y++) {
            const float *row = stele_plane_row(grey, place.y - HALF + y) + place.x - HALF;
            for (int x = 0; x < PATCH; x++)
                room->deviations[k][y * PATCH + x] = matches->items[k].gain * row[x];
        }
        for (int i = 0; i < AREA; i++)
            room->mean[i] += weights[k] / total * room->deviations[k][i];
    }
    for (int k = 0; k < matches->count; k++) {
        float root = sqrtf(weights[k] / total), *deviation = room->deviations[k];
#pragma omp simd reduction(+ : variance)
        for (int i = 0; i < AREA; i++) {
            deviation[i] = root * (deviation[i] - room->mean[i]);
            variance += deviation[i] * deviation[i];
        }
    }
    return variance / AREA;
}

/* The pixels of a patch that say anything. */
typedef struct {
    int count;
    int pixel[AREA];      /* 0 past the count. */
    float residual[AREA]; /* From the matches' mean. */
    float error[AREA];    /* Its standard deviation. */
    float doubt;          /* The mean of their variances. */
} sighting;

static void observe(sighting *out, const float *mean, const stele_remains *remains, int x, int y)
{
    *out = (sighting){0};
    for (int i = 0; i < AREA; i++) {
        int row = y - HALF + i / PATCH, column = x - HALF + i % PATCH;
        float doubt = stele_plane_row(&remains->doubt, row)[column];
        if (isinf(doubt)) continue;
        out->pixel[out->count] = i;
        out->residual[out->count] = stele_plane_row(&remains->grey, row)[column] - mean[i];
        out->error[out->count++] = sqrtf(doubt);
        out->doubt += doubt;
    }
    out->doubt /= fmaxf(out->count, 1);
}

/* A few matches show false ties between distant pixels, so their covariance is tapered. To it is
 * added the hand's general one, in proportion to what the matches leave `unexplained`: that
 * carries strokes on where no letter fits. */
STELE_VECTORISED static void covary(stele_kriging *room, const stele_hand *hand,
                                    const sighting *seen, int matches, float unexplained)
{
    float taper[STELE_HAND_SPAN];
    for (int lag = -LAGS; lag <= LAGS; lag++)
        taper[LAGS + lag] = expf(-lag * lag / (2.0F * HALF * HALF));
    for (int i = 0; i < seen->count; i++) {
        if (i % STELE_MATRIX_BAND == 0) {
            memset(room->covariances[i], 0, STELE_MATRIX_BAND * sizeof(stele_matrix_row));
            stele_matrix_add_products(room->covariances + i, room->deviations, matches,
                                      seen->pixel + i, 0, AREA, 1);
        }
        int left = LAGS - seen->pixel[i] % PATCH, top = LAGS - seen->pixel[i] / PATCH;
        for (int y = 0; y < PATCH; y++) {
            float *row = room->covariances[i] + y * PATCH;
#pragma omp simd
            for (int x = 0; x < PATCH; x++)
                row[x] = taper[top + y] * taper[left + x] * row[x] +
                         0.15F * unexplained * hand->covariance.at[top + y][left + x];
        }
        room->covariances[i][seen->pixel[i]] += 0.02F * unexplained;
    }
}

/* The seen pixels' covariances with each other, with those of their errors. */
STELE_VECTORISED static void set_system(stele_kriging *room, const sighting *seen,
                                        const stele_covariance *errors)
{
    int rows = stele_ceil_div(seen->count, STELE_MATRIX_BAND) * STELE_MATRIX_BAND;
    memset(room->system, 0, (size_t)rows * sizeof(stele_matrix_row));
    for (int i = 0; i < seen->count; i++) {
        float ties[AREA];
        int left = LAGS - seen->pixel[i] % PATCH, top = LAGS - seen->pixel[i] / PATCH;
        for (int y = 0; y < PATCH; y++)
            memcpy(ties + y * PATCH, &errors->at[top + y][left], PATCH * sizeof(float));
        for (int j = i; j < seen->count; j++)
            room->system[i][j] = room->covariances[i][seen->pixel[j]] +
                                 seen->error[i] * seen->error[j] * ties[seen->pixel[j]];
    }
}

STELE_VECTORISED void stele_kriging_estimate(float *patch, stele_kriging *room,
                                             const stele_hand *hand, const stele_matches *matches,
                                             float choosy, const stele_remains *remains, int x,
                                             int y)
{
    sighting seen;
    float variance = gather_matches(room, hand, matches, choosy);
    observe(&seen, room->mean, remains, x, y);
    /* Where the pixels are doubtful, most of the misfit is theirs. */
    float misfit = matches->count ? matches->items[0].error : matches->energy;
    float unexplained = (misfit / (1 + 2 * seen.doubt) + variance) / 2 + 1e-3F;
    covary(room, hand, &seen, matches->count, unexplained);
    set_system(room, &seen, &remains->errors);
    stele_matrix_solve(room->system, seen.residual, seen.count);

    memcpy(patch, room->mean, sizeof room->mean);
    for (int i = 0; i < seen.count; i++)
        for (int j = 0; j < AREA; j++)
            patch[j] += seen.residual[i] * room->covariances[i][j];
}
