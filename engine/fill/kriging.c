#include "engine/fill/kriging.h"

#include <math.h>
#include <string.h>

#include "kernels/vectorised.h"

enum { PATCH = STELE_PATCH, HALF = PATCH / 2, AREA = STELE_PATCH_AREA, LAGS = STELE_HAND_LAGS };

/* The matches' weighted mean, and their deviations from it times the roots of their weights. */
STELE_VECTORISED static void gather_matches(stele_kriging *room, const stele_hand *hand,
                                            const stele_matches *matches)
{
    float weights[STELE_MOST_MATCHES], total = 0;
    for (int k = 0; k < matches->count; k++) {
        weights[k] = powf((matches->items[0].error + 1e-3F) / (matches->items[k].error + 1e-3F), 3);
        total += weights[k];
    }
    memset(room->mean, 0, sizeof room->mean);
    for (int k = 0; k < matches->count; k++) {
        stele_likeness match = matches->items[k];
        const stele_plane *grey = &hand->sketches[match.place.sketch].grey;
        for (int y = 0; y < PATCH; y++) {
            const float *row =
                stele_plane_row(grey, match.place.y - HALF + y) + match.place.x - HALF;
            for (int x = 0; x < PATCH; x++)
                room->deviations[k][y * PATCH + x] = match.gain * row[x];
        }
        weights[k] /= total;
        for (int i = 0; i < AREA; i++)
            room->mean[i] += weights[k] * room->deviations[k][i];
    }
    for (int k = 0; k < matches->count; k++) {
        float root = sqrtf(weights[k]);
        for (int i = 0; i < AREA; i++)
            room->deviations[k][i] = root * (room->deviations[k][i] - room->mean[i]);
    }
}

/* How the covariance of two pixels is made up. */
typedef struct {
    int matches;
    float taper[STELE_HAND_SPAN]; /* A few matches show false ties between distant pixels. */
    float general;                /* The share of the hand's covariance, for what they all miss. */
    float tone;
    float nugget;
} blend;

STELE_VECTORISED static void covary(float *restrict out, const stele_kriging *room,
                                    const stele_hand *hand, const blend *how, int pixel)
{
    float sums[AREA] = {0};
    for (int k = 0; k < how->matches; k++)
#pragma GCC unroll 16
        for (int i = 0; i < AREA; i++)
            sums[i] += room->deviations[k][pixel] * room->deviations[k][i];
    int left = LAGS - pixel % PATCH, top = LAGS - pixel / PATCH;
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            out[y * PATCH + x] = how->taper[top + y] * how->taper[left + x] * sums[y * PATCH + x] +
                                 how->general * hand->covariance.at[top + y][left + x] + how->tone;
}

/* Cholesky's method, in the upper triangle. Spoils `matrix`, and leaves the answer in `vector`. */
STELE_VECTORISED static void solve(float (*matrix)[AREA], float *vector, int size)
{
    enum { RUN = 64 }; /* Sums that stay in registers. */
    for (int i = 0; i < size; i++) {
        float *row = matrix[i];
        for (int first = i / RUN * RUN; first < size; first += RUN) {
            float sums[RUN] = {0};
            for (int k = 0; k < i; k++)
                for (int j = 0; j < RUN; j++)
                    sums[j] += matrix[k][i] * matrix[k][first + j];
            for (int j = 0; j < RUN; j++)
                row[first + j] -= sums[j];
        }
        float scale = 1 / sqrtf(fmaxf(row[i], 1e-6F));
        for (int j = i; j < size; j++)
            row[j] *= scale;
        vector[i] *= scale;
        for (int j = i + 1; j < size; j++)
            vector[j] -= vector[i] * row[j];
        row[i] = scale;
    }
    for (int i = size - 1; i >= 0; i--) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = i + 1; j < size; j++)
            sum += matrix[i][j] * vector[j];
        vector[i] = (vector[i] - sum) * matrix[i][i];
    }
}

/* The pixels of a patch that say anything. */
typedef struct {
    int count;
    int pixel[AREA];
    float residual[AREA]; /* From the matches' mean. */
    float error[AREA];    /* Its standard deviation. */
    float doubt;          /* Their mean variance. */
} sighting;

static void observe(sighting *out, const float *mean, const stele_remains *remains, int x, int y)
{
    int count = 0;
    float total = 0;
    for (int i = 0; i < AREA; i++) {
        int row = y - HALF + i / PATCH, column = x - HALF + i % PATCH;
        float doubt = stele_plane_row(&remains->doubt, row)[column];
        if (isinf(doubt)) continue;
        out->pixel[count] = i;
        out->residual[count] = stele_plane_row(&remains->grey, row)[column] - mean[i];
        out->error[count++] = sqrtf(doubt);
        total += doubt;
    }
    out->count = count;
    out->doubt = total / fmaxf(count, 1);
}

static blend choose_blend(const stele_kriging *room, const stele_matches *matches, float doubt)
{
    float misfit = matches->count ? matches->items[0].error : matches->energy;
    float spread = 0;
    for (int k = 0; k < matches->count; k++)
        for (int i = 0; i < AREA; i++)
            spread += room->deviations[k][i] * room->deviations[k][i];
    float unexplained = 1 * misfit / (1 + 2 * doubt) + 0 * spread / AREA + 1e-3F;
    blend how = {.matches = matches->count,
                 .general = 0.3F * unexplained,
                 .tone = 0 * unexplained,
                 .nugget = 0.02F * unexplained};
    for (int lag = -LAGS; lag <= LAGS; lag++)
        how.taper[LAGS + lag] = expf(-lag * lag / (2 * powf(8, 2)));
    return how;
}

static inline float tie(const stele_covariance *covariance, unsigned from, unsigned to)
{
    return covariance->at[LAGS + to / PATCH - from / PATCH][LAGS + to % PATCH - from % PATCH];
}

STELE_VECTORISED void stele_kriging_estimate(float *patch, stele_kriging *room,
                                             const stele_hand *hand, const stele_matches *matches,
                                             const stele_remains *remains, int x, int y)
{
    sighting seen;
    gather_matches(room, hand, matches);
    observe(&seen, room->mean, remains, x, y);
    blend how = choose_blend(room, matches, seen.doubt);

    for (int i = 0; i < seen.count; i++) {
        float *covariances = room->covariances[i], *row = room->system[i];
        covary(covariances, room, hand, &how, seen.pixel[i]);
        covariances[seen.pixel[i]] += how.nugget;
        memset(row, 0, sizeof room->system[i]);
        for (int j = i; j < seen.count; j++)
            row[j] =
                covariances[seen.pixel[j]] +
                seen.error[i] * seen.error[j] * tie(&remains->errors, seen.pixel[i], seen.pixel[j]);
    }
    solve(room->system, seen.residual, seen.count);

    memcpy(patch, room->mean, sizeof room->mean);
    for (int i = 0; i < seen.count; i++)
        for (int j = 0; j < AREA; j++)
            patch[j] += seen.residual[i] * room->covariances[i][j];
}
