/* The row operations: each thread takes a stretch of rows. */
#include "kernels/cpu/cpu.h"
#include "kernels/rowwise/places.h"
#include "kernels/rowwise/sums.h"
#include "kernels/rowwise/values.h"

#define STRETCH(name)                                                                              \
    STELE_VECTORISED static void name##_rows(const void *arguments, size_t first, size_t end)      \
    {                                                                                              \
        const stele_rows_##name op = *(const stele_rows_##name *)arguments;                        \
        for (size_t row = first; row < end; row++)                                                 \
            stele_row_##name(op, row);                                                             \
    }
STELE_ROW_OPERATIONS(STRETCH)

#define ENTRY(name) name##_rows,
static void (*const stretches[])(const void *, size_t, size_t) = {STELE_ROW_OPERATIONS(ENTRY)};

void stele_cpu_rowwise(stele_backend *backend, stele_row_operation operation, int rows,
                       const void *arguments)
{
    int threads = stele_min(((stele_cpu *)backend)->threads, stele_ceil_div(rows, 4));
#pragma omp parallel for if (threads > 1)
    for (int t = 0; t < threads; t++)
        stretches[operation](arguments, (size_t)rows * t / threads,
                             (size_t)rows * (t + 1) / threads);
}
