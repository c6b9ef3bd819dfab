/* Dense arithmetic on the small matrices of one patch, arranged so that sums stay in registers. */
#ifndef STELE_ENGINE_FILL_MATRIX_H
#define STELE_ENGINE_FILL_MATRIX_H

enum { STELE_MATRIX_SIDE = 256, STELE_MATRIX_BAND = 4 };

/* Longer than a side, since rows a power of two apart evict each other from the cache. */
typedef float stele_matrix_row[STELE_MATRIX_SIDE + 16];

/* For STELE_MATRIX_BAND rows i, and each j from `from` up to `to`, adds to out[i][j] `sign` times
 * the product of the columns picks[i] and j of the first `count` rows. Nearby j may change too. */
void stele_matrix_add_products(stele_matrix_row *out, stele_matrix_row *rows, int count,
                               const int *picks, int from, int to, float sign);

/* Leaves in `vector` the solution of a positive definite system, given by its upper triangle,
 * which it spoils. The rest of the matrix, to a whole band of rows, must be finite. */
void stele_matrix_solve(stele_matrix_row *matrix, float *vector, int size);

#endif
