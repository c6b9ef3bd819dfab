/* The row operations: a warp for each row. */
#include "kernels/cuda/cuda.cuh"
#include "kernels/rowwise/places.h"
#include "kernels/rowwise/sums.h"
#include "kernels/rowwise/values.h"

constexpr int THREADS = 128;

#define KERNEL(name)                                                                               \
    static __global__ void name##_kernel(stele_rows_##name op, size_t rows)                        \
    {                                                                                              \
        await_inputs();                                                                            \
        size_t row = stele_warp_number();                                                          \
        if (row < rows) stele_row_##name(op, row);                                                 \
    }
STELE_ROW_OPERATIONS(KERNEL)

#define CASE(name)                                                                                 \
    case STELE_ROWS_##name:                                                                        \
        launch(as_cuda(backend), name##_kernel, blocks_for(rows, THREADS / STELE_WARP), THREADS,   \
               0, *static_cast<const stele_rows_##name *>(arguments), rows);                       \
        break;

void cuda_rowwise(stele_backend *backend, stele_row_operation operation, int rows,
                  const void *arguments)
{
    switch (operation) {
        STELE_ROW_OPERATIONS(CASE)
    }
}
