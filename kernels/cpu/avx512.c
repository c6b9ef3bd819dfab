/* Dense convolution's inner loops for AVX-512. oneDNN's own convolutions sum in an order that
 * follows the number of threads, and its sgemm has no form for bf16 and needs its left side
 * gathered. */
#include "kernels/cpu/product.h"

#ifdef __x86_64__
#include <immintrin.h>

/* What is for fp32 uses no instruction of the last set. */
#define WIDE __attribute__((target("avx512f,avx512bw,avx512bf16"))) STELE_UNCHECKED
#define UNROLLED _Pragma("GCC unroll 12")

enum { LANES = 16, MOST_ROWS = 12, MOST_VECTORS = 4 };

WIDE STELE_ELEMENT __m512 multiply_add(__m512 sum, stele_word factor, const stele_word *right,
                                       stele_type type)
{
    __m512i a = _mm512_set1_epi32((int)factor), b = _mm512_loadu_si512(right);
    return type == STELE_BF16 ? _mm512_dpbf16_ps(sum, (__m512bh)b, (__m512bh)a)
                              : _mm512_fmadd_ps((__m512)b, (__m512)a, sum);
}

/* Keeps height x vectors sums in registers. */
WIDE STELE_ELEMENT void multiply_tile(const stele_product *p, int first, int height, int vectors,
                                      stele_type type)
{
    __m512 sums[MOST_ROWS][MOST_VECTORS];
    const stele_word *rows[MOST_ROWS], *right = p->right;
    float *out = p->sums + (size_t)first * vectors * LANES;
    UNROLLED
    for (int m = 0; m < height; m++) {
        rows[m] = p->left + p->rows[first + m];
        UNROLLED
        for (int v = 0; v < vectors; v++)
            sums[m][v] =
                _mm512_loadu_ps((p->start ? p->start : out + m * vectors * LANES) + v * LANES);
    }
    for (int run = 0; run < p->run_count; run++) {
        const stele_word *end = right + (size_t)p->length * vectors * LANES;
        ptrdiff_t at = p->runs[run];
        do {
            UNROLLED
            for (int m = 0; m < height; m++) {
                UNROLLED
                for (int v = 0; v < vectors; v++)
                    sums[m][v] = multiply_add(sums[m][v], rows[m][at], right + v * LANES, type);
            }
            at += p->step;
        } while ((right += vectors * LANES) < end);
    }
    UNROLLED
    for (int m = 0; m < height; m++) {
        UNROLLED
        for (int v = 0; v < vectors; v++)
            _mm512_storeu_ps(out + (m * vectors + v) * LANES, sums[m][v]);
    }
}

WIDE STELE_ELEMENT void multiply_tiles(const stele_product *p, int height, int vectors,
                                       stele_type type)
{
    for (int first = 0; first < p->row_count; first += height)
        multiply_tile(p, first, height, vectors, type);
}

WIDE void stele_avx512_product(const stele_product *p)
{
    switch (p->columns / LANES) {
    case 1: STELE_BY_TYPE(p->type, multiply_tiles, p, 12, 1); break;
    case 2: STELE_BY_TYPE(p->type, multiply_tiles, p, 12, 2); break;
    case 3: STELE_BY_TYPE(p->type, multiply_tiles, p, 8, 3); break;
    default: STELE_BY_TYPE(p->type, multiply_tiles, p, 6, 4);
    }
}

WIDE STELE_ELEMENT __mmask16 first_lanes(int count)
{
    return count >= LANES ? 0xFFFF : count > 0 ? (1 << count) - 1 : 0;
}

/* Rounds up to 16 values of each, and has zeros for the rest. */
WIDE STELE_ELEMENT __m512i round_two(const float *low, int lows, const float *high, int highs)
{
    return (__m512i)_mm512_cvtne2ps_pbh(_mm512_maskz_loadu_ps(first_lanes(highs), high),
                                        _mm512_maskz_loadu_ps(first_lanes(lows), low));
}

WIDE void stele_avx512_round(stele_word *words, const float *values, int rows, int depth)
{
    if (depth % 2 == 0) depth *= rows, rows = 1;
    for (int row = 0; row < rows; row++, values += depth, words += (depth + 1) / 2) {
        int i = 0;
        for (; i + 2 * LANES <= depth; i += 2 * LANES)
            _mm512_storeu_si512(words + i / 2,
                                round_two(values + i, LANES, values + i + LANES, LANES));
        int left = depth - i;
        if (left)
            _mm512_mask_storeu_epi32(words + i / 2, first_lanes((left + 1) / 2),
                                     round_two(values + i, left, values + i + LANES, left - LANES));
    }
}

WIDE void stele_avx512_pair(stele_word *words, const float *low, const float *high, int count)
{
    const __m512i lanes = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    const __m512i order = _mm512_add_epi32(_mm512_mullo_epi32(lanes, _mm512_set1_epi32(0x10001)),
                                           _mm512_set1_epi32(LANES << 16));
    int i = 0;
    for (; i + LANES <= count; i += LANES) {
        __m512i both = round_two(low ? low + i : stele_cpu_zeros, LANES,
                                 high ? high + i : stele_cpu_zeros, LANES);
        _mm512_storeu_si512(words + i, _mm512_permutexvar_epi16(order, both));
    }
    if (i == count) return;
    __m512i both = round_two(low ? low + i : stele_cpu_zeros, count - i,
                             high ? high + i : stele_cpu_zeros, count - i);
    _mm512_mask_storeu_epi32(words + i, first_lanes(count - i),
                             _mm512_permutexvar_epi16(order, both));
}
#endif
