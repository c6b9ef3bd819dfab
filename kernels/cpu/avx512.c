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

/* Up to 16 values from `first` on, and zeros for the rest. */
WIDE STELE_ELEMENT __m512 evaluate(const stele_terms *terms, size_t first, int count)
{
    __m512 sum = _mm512_setzero_ps();
    UNROLLED
    for (int t = 0; t < STELE_MOST_TERMS; t++)
        if (t < terms->count)
            sum = _mm512_fmadd_ps(
                _mm512_set1_ps(terms->gains[t]),
                _mm512_maskz_loadu_ps(first_lanes(count), terms->arrays[t] + first), sum);
    return sum;
}

WIDE STELE_ELEMENT void round_some(stele_word *words, const stele_terms *values, size_t first,
                                   int count)
{
    __m512bh both = _mm512_cvtne2ps_pbh(evaluate(values, first + LANES, count - LANES),
                                        evaluate(values, first, count));
    _mm512_mask_storeu_epi32(words, first_lanes((count + 1) / 2), (__m512i)both);
}

WIDE void stele_avx512_round(stele_word *words, const stele_terms *values, size_t first, int rows,
                             int depth)
{
    const stele_terms terms = *values; /* A copy, which stores cannot alias. */
    if (depth % 2 == 0) depth *= rows, rows = 1;
    for (int row = 0; row < rows; row++, first += depth, words += (depth + 1) / 2) {
        int i = 0;
        for (; i + 2 * LANES <= depth; i += 2 * LANES)
            round_some(words + i / 2, &terms, first + i, 2 * LANES);
        if (i < depth) round_some(words + i / 2, &terms, first + i, depth - i);
    }
}

WIDE STELE_ELEMENT void pair_some(stele_word *words, const stele_terms halves[2], size_t first,
                                  int count)
{
    const __m512i lanes = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    const __m512i order = _mm512_add_epi32(_mm512_mullo_epi32(lanes, _mm512_set1_epi32(0x10001)),
                                           _mm512_set1_epi32(LANES << 16));
    __m512bh both =
        _mm512_cvtne2ps_pbh(evaluate(&halves[1], first, count), evaluate(&halves[0], first, count));
    _mm512_mask_storeu_epi32(words, first_lanes(count),
                             _mm512_permutexvar_epi16(order, (__m512i)both));
}

WIDE void stele_avx512_pair(stele_word *words, const stele_terms *low, const stele_terms *high,
                            size_t first, int count)
{
    const stele_terms halves[2] = {*low, *high};
    int i = 0;
    for (; i + LANES <= count; i += LANES)
        pair_some(words + i, halves, first + i, LANES);
    if (i < count) pair_some(words + i, halves, first + i, count - i);
}
#endif
