/* How a row is shared out: among a CPU's vector lanes, or a warp's threads. A lane sees only its
 * own writes, and has the same indices in every loop. */
#ifndef STELE_KERNELS_ROWWISE_LANES_H
#define STELE_KERNELS_ROWWISE_LANES_H

#include <math.h>

#include "kernels/element.h"
#include "kernels/rowwise.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names. */
#ifdef __CUDACC__
enum { STELE_WARP = 32 };
#define STELE_ROW static __device__ __forceinline__
#define STELE_EACH(i, count) for (int i = threadIdx.x % STELE_WARP; i < (count); i += STELE_WARP)
#define STELE_REDUCE(how, result, i, count) STELE_EACH (i, count)
#define STELE_ONE_LANE (threadIdx.x % STELE_WARP == 0)

STELE_ROW size_t stele_warp_number()
{
    return (static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x) / STELE_WARP;
}
#else
#define STELE_ROW STELE_ELEMENT
#ifdef __clang_analyzer__
#define STELE_PRAGMA(text) /* clang-tidy takes all OpenMP loops for copies of each other. */
#else
#define STELE_PRAGMA(text) _Pragma(#text)
#endif
#define STELE_EACH(i, count) STELE_PRAGMA(omp simd) for (int i = 0; i < (count); i++)
#define STELE_REDUCE(how, result, i, count)                                                        \
    STELE_PRAGMA(omp simd reduction(how : result)) for (int i = 0; i < (count); i++)
#define STELE_ONE_LANE true
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* These two finish a STELE_REDUCE, in every lane. */
STELE_ROW float stele_lanes_sum(float value)
{
#ifdef __CUDACC__
    for (int apart = STELE_WARP / 2; apart; apart /= 2)
        value += __shfl_xor_sync(~0u, value, apart);
#endif
    return value;
}

STELE_ROW float stele_lanes_max(float value)
{
#ifdef __CUDACC__
    for (int apart = STELE_WARP / 2; apart; apart /= 2)
        value = fmaxf(value, __shfl_xor_sync(~0u, value, apart));
#endif
    return value;
}

/* Sets `count` values of a target, from `start` on, to an expression of i. */
#define STELE_PUT(target, start, i, count, expression)                                             \
    do {                                                                                           \
        float *put = (target).values + (start);                                                    \
        if ((target).add) {                                                                        \
            STELE_EACH (i, count)                                                                  \
                put[i] += (expression);                                                            \
        } else {                                                                                   \
            STELE_EACH (i, count)                                                                  \
                put[i] = (expression);                                                             \
        }                                                                                          \
    } while (0)

STELE_ROW void stele_put_one(stele_target target, size_t place, float value)
{
    if (STELE_ONE_LANE) target.values[place] = target.add ? target.values[place] + value : value;
}

STELE_ROW int stele_span_length(int count, size_t row)
{
    size_t left = (size_t)count - row * STELE_SPAN;
    return left < STELE_SPAN ? (int)left : STELE_SPAN;
}

STELE_ROW float stele_row_product(const float *a, const float *b, int count)
{
    float sum = 0;
    STELE_REDUCE (+, sum, i, count)
        sum += a[i] * b[i];
    return stele_lanes_sum(sum);
}

#endif
