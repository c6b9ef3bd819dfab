#include "engine/fill/matrix.h"

#include "engine/random.h"
#include "tests/support/tests.h"

enum { SIDE = STELE_MATRIX_SIDE };

static const int sizes[] = {0, 1, 3, 4, 33, 130, SIDE};

/* The matrix is symmetric and its diagonal dominates, so it is positive definite. */
START_TEST(solving_undoes_multiplying)
{
    static stele_matrix_row matrix[SIDE];
    int size = sizes[_i];
    stele_random random = {(uint64_t)_i};
    float answer[SIDE] = {0}, vector[SIDE] = {0};
    for (int i = 0; i < size; i++)
        answer[i] = stele_random_normal(&random);
    for (int i = 0; i < size; i++) {
        matrix[i][i] = (float)size;
        vector[i] += matrix[i][i] * answer[i];
        for (int j = i + 1; j < size; j++) {
            matrix[i][j] = 2 * stele_random_uniform(&random) - 1;
            vector[i] += matrix[i][j] * answer[j];
            vector[j] += matrix[i][j] * answer[i];
        }
    }
    stele_matrix_solve(matrix, vector, size);
    for (int i = 0; i < SIDE; i++)
        ck_assert_float_eq_tol(vector[i], answer[i], 1e-4F);
}
END_TEST

TESTS(matrix)
{
    tcase_add_loop_test(tests, solving_undoes_multiplying, 0, COUNT(sizes));
}
