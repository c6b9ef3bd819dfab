/* Matrix products through oneDNN, each on the calling thread. Only onednn.c sees that library,
 * whose versions 2 and 3 differ. Failures become the back end's fault. */
#ifndef STELE_KERNELS_CPU_ONEDNN_H
#define STELE_KERNELS_CPU_ONEDNN_H

#include "kernels/backend.h"

typedef struct stele_onednn stele_onednn;

/* Unless ONEDNN_MAX_CPU_ISA rules it out. */
bool stele_onednn_has_avx512(void);

/* Also fills the device's `libraries` and `fastest`. The caller closes the result in any case. */
stele_onednn *stele_onednn_open(stele_backend *backend, int threads);

/* Accepts NULL. */
void stele_onednn_close(stele_onednn *onednn);

/* Several matrices of one shape, packed once, by which blocks of `rows` rows are multiplied. */
typedef struct stele_products stele_products;

/* The caller closes the result in any case. Borrows onednn. */
stele_products *stele_products_open(stele_onednn *onednn, stele_filter_shape shape, int rows,
                                    int matrices);

/* values is [outputs][inputs]. */
void stele_products_set(stele_products *products, int matrix, const float *values);

/* out[rows][outputs] = in[rows][inputs] times a matrix. Any OpenMP thread may call it. */
void stele_products_run(const stele_products *products, int matrix, float *out, void *in);

/* Accepts NULL. */
void stele_products_close(stele_products *products);

/* c[m][n] = alpha * a b + beta * c, where a is [m][k], or [k][m] if `transposed`. Any OpenMP thread
 * may call it. */
void stele_onednn_sgemm(stele_onednn *onednn, bool transposed, int m, int n, int k, float alpha,
                        const float *a, const float *b, float beta, float *c);

#endif
