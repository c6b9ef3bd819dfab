/* fp32 is gathered for oneDNN's sgemm. oneDNN has no such call for bf16, and its convolutions sum
 * in an order that follows the number of threads, so that product is written out here. */
#include "kernels/cpu/product.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WITH_BF16 __attribute__((target("avx512f,avx512bf16"))) STELE_UNCHECKED
#define UNROLLED _Pragma("GCC unroll 12")

enum { LANES = 16, MOST_ROWS = 12, MOST_VECTORS = 4 };

/* Keeps height x vectors sums in registers. */
WITH_BF16 STELE_ELEMENT void multiply_tile(const stele_product *p, int first, int height,
                                           int vectors)
{
    __m512 sums[MOST_ROWS][MOST_VECTORS];
    const stele_word *rows[MOST_ROWS], *right = p->right;
    float *out = p->sums + (size_t)first * vectors * LANES;
    UNROLLED for (int m = 0; m < height; m++)
    {
        rows[m] = p->left + p->rows[first + m];
        UNROLLED for (int v = 0; v < vectors; v++) sums[m][v] =
            p->add ? _mm512_loadu_ps(out + (m * vectors + v) * LANES) : _mm512_setzero_ps();
    }
    for (int run = 0; run < p->run_count; run++) {
        const stele_word *end = right + (size_t)p->length * vectors * LANES;
        for (ptrdiff_t at = p->runs[run]; right < end; at += p->step, right += vectors * LANES)
            UNROLLED for (int m = 0; m < height; m++)
            {
                __m512bh factor = (__m512bh)_mm512_set1_epi32((int)rows[m][at]);
                UNROLLED for (int v = 0; v < vectors; v++) sums[m][v] = _mm512_dpbf16_ps(
                    sums[m][v], (__m512bh)_mm512_loadu_si512(right + v * LANES), factor);
            }
    }
    UNROLLED for (int m = 0; m < height; m++) UNROLLED for (int v = 0; v < vectors; v++)
        _mm512_storeu_ps(out + (m * vectors + v) * LANES, sums[m][v]);
}

WITH_BF16 STELE_ELEMENT void multiply_tiles(const stele_product *p, int height, int vectors)
{
    for (int first = 0; first < p->row_count; first += height)
        multiply_tile(p, first, height, vectors);
}

WITH_BF16 static void multiply_bf16(const stele_product *p)
{
    switch (p->columns / LANES) {
    case 1: multiply_tiles(p, 12, 1); break;
    case 2: multiply_tiles(p, 12, 2); break;
    case 3: multiply_tiles(p, 8, 3); break;
    default: multiply_tiles(p, 6, 4);
    }
}
#endif

/* The panel is [rows][steps]. */
static void gather_runs(const stele_product *p)
{
    float *next = p->panel;
    for (int m = 0; m < p->row_count; m++)
        for (int run = 0; run < p->run_count; run++, next += p->length)
            memcpy(next, p->left + p->rows[m] + p->runs[run], p->length * sizeof *next);
}

/* The panel is [steps][rows], copied by stretches of rows that lie side by side. */
static void gather_rows(const stele_product *p)
{
    for (int first = 0, end = 1; first < p->row_count; first = end++) {
        while (end < p->row_count && p->rows[end] == p->rows[end - 1] + 1)
            end++;
        float *next = p->panel + first;
        for (int run = 0; run < p->run_count; run++)
            for (int i = 0; i < p->length; i++, next += p->row_count)
                memcpy(next, p->left + p->rows[first] + p->runs[run] + i * p->step,
                       (end - first) * sizeof *next);
    }
}

void stele_cpu_product(stele_cpu *cpu, const stele_product *p)
{
    int steps = p->run_count * p->length;
    if (!steps) {
        if (!p->add) memset(p->sums, 0, sizeof *p->sums * p->row_count * p->columns);
        return;
    }
#ifdef __x86_64__
    if (p->type == STELE_BF16) {
        multiply_bf16(p);
        return;
    }
#endif
    bool transposed = p->step != 1;
    (transposed ? gather_rows : gather_runs)(p);
    stele_onednn_sgemm(cpu->onednn, transposed, p->row_count, p->columns, steps, 1, p->panel,
                       (const float *)p->right, p->add, p->sums);
}

STELE_VECTORISED void stele_cpu_pair(stele_word *words, const float *low, const float *high,
                                     int count, stele_type type)
{
    if (type == STELE_F32 && low) {
        memcpy(words, low, count * sizeof *words);
        return;
    }
    if (type == STELE_F32) high = NULL;
#pragma omp simd
    for (int i = 0; i < count; i++)
        words[i] = (low ? stele_to_bf16(low[i]) : 0) | (high ? stele_to_bf16(high[i]) << 16 : 0);
}
