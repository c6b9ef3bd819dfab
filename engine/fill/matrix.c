#include "engine/fill/matrix.h"

#include <math.h>

#include "kernels/integers.h"
#include "kernels/vectorised.h"

enum { BAND = STELE_MATRIX_BAND, RUN = 32 };

STELE_INLINED void add_products(stele_matrix_row *out, stele_matrix_row *rows, int count,
                                const int *picks, int from, int to, float sign, int width)
{
    for (int first = from / width * width; first < to; first += width) {
        float sums[BAND][RUN];
        for (int i = 0; i < BAND; i++)
            for (int j = 0; j < width; j++)
                sums[i][j] = 0;
        for (int k = 0; k < count; k++) {
#pragma GCC unroll 4
            for (int i = 0; i < BAND; i++)
#pragma omp simd
                for (int j = 0; j < width; j++)
                    sums[i][j] += rows[k][picks[i]] * rows[k][first + j];
        }
#pragma GCC unroll 4
        for (int i = 0; i < BAND; i++)
#pragma omp simd
            for (int j = 0; j < width; j++)
                out[i][first + j] += sign * sums[i][j];
    }
}

STELE_INNER_PRODUCT void stele_matrix_add_products(stele_matrix_row *out, stele_matrix_row *rows,
                                                   int count, const int *picks, int from, int to,
                                                   float sign)
{
    STELE_BY_WIDTH(RUN, RUN / 2, add_products, out, rows, count, picks, from, to, sign);
}

static inline void subtract(float *restrict row, const float *restrict other, float times, int from,
                            int to)
{
    for (int j = from; j < to; j++)
        row[j] -= times * other[j];
}

/* Cholesky's method. The diagonal is kept as its reciprocal. */
STELE_VECTORISED void stele_matrix_solve(stele_matrix_row *matrix, float *vector, int size)
{
    for (int top = 0; top < size; top += BAND) {
        const int band[BAND] = {top, top + 1, top + 2, top + 3};
        stele_matrix_add_products(matrix + top, matrix, top, band, top, size, -1);
        for (int i = top; i < stele_min(top + BAND, size); i++) {
            float *row = matrix[i];
            for (int k = top; k < i; k++)
                subtract(row, matrix[k], matrix[k][i], i, size);
            row[i] = 1 / sqrtf(fmaxf(row[i], 1e-6F));
            for (int j = i + 1; j < size; j++)
                row[j] *= row[i];
            vector[i] *= row[i];
            subtract(vector, row, vector[i], i + 1, size);
        }
    }
    for (int i = size - 1; i >= 0; i--) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int j = i + 1; j < size; j++)
            sum += matrix[i][j] * vector[j];
        vector[i] = (vector[i] - sum) * matrix[i][i];
    }
}
