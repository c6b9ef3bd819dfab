/* Without AVX-512 there is only fp32, in tiles that fill AVX2's registers. */
#include "kernels/cpu/product.h"

#ifdef __x86_64__
#define ON_X86(call) (call)
#else
#define ON_X86(call) ((void)sizeof(((call), 0)))
#endif

enum { LANES = 8, ROWS = 6, VECTORS = STELE_PRODUCT_COLUMN_STEP / LANES };
static_assert(STELE_PRODUCT_ROW_STEP % ROWS == 0);

typedef float
    __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias)) lanes;

#define UNROLLED _Pragma("GCC unroll 6")

STELE_INLINED void multiply_tile(const stele_product *p, int top, int left)
{
    lanes sums[ROWS][VECTORS];
    const float *rows[ROWS], *right = (const float *)p->right + left;
    float *out = p->sums + (size_t)top * p->columns + left;
    UNROLLED
    for (int m = 0; m < ROWS; m++) {
        rows[m] = (const float *)p->left + p->rows[top + m];
        UNROLLED
        for (int v = 0; v < VECTORS; v++)
            sums[m][v] = ((const lanes *)(p->start ? p->start + left : out + m * p->columns))[v];
    }
    for (int run = 0; run < p->run_count; run++) {
        ptrdiff_t at = p->runs[run];
        for (int i = 0; i < p->length; i++, at += p->step, right += p->columns) {
            UNROLLED
            for (int m = 0; m < ROWS; m++) {
                UNROLLED
                for (int v = 0; v < VECTORS; v++)
                    sums[m][v] += rows[m][at] * ((const lanes *)right)[v];
            }
        }
    }
    UNROLLED
    for (int m = 0; m < ROWS; m++) {
        UNROLLED
        for (int v = 0; v < VECTORS; v++)
            ((lanes *)(out + m * p->columns))[v] = sums[m][v];
    }
}

STELE_INNER_PRODUCT static void multiply_tiles(const stele_product *p)
{
    for (int left = 0; left < p->columns; left += STELE_PRODUCT_COLUMN_STEP)
        for (int top = 0; top < p->row_count; top += ROWS)
            multiply_tile(p, top, left);
}

void stele_cpu_product(stele_cpu *cpu, const stele_product *p)
{
    if (cpu->has_avx512)
        ON_X86(stele_avx512_product(p));
    else
        multiply_tiles(p);
}

STELE_VECTORISED static void evaluate(float *restrict out, const stele_terms *terms, size_t first,
                                      int count)
{
    if (!terms->count) memset(out, 0, count * sizeof *out);
    for (int t = 0; t < terms->count; t++) {
        const float *in = terms->arrays[t] + first, gain = terms->gains[t];
        for (int i = 0; i < count; i++)
            out[i] = t ? out[i] + gain * in[i] : gain * in[i];
    }
}

void stele_cpu_round(stele_word *words, const stele_terms *values, size_t first, int rows,
                     int depth, stele_type type)
{
    if (type == STELE_BF16)
        ON_X86(stele_avx512_round(words, values, first, rows, depth));
    else
        evaluate((float *)words, values, first, rows * depth);
}

void stele_cpu_pair(stele_word *words, const stele_terms *low, const stele_terms *high,
                    size_t first, int count, stele_type type)
{
    if (type == STELE_BF16)
        ON_X86(stele_avx512_pair(words, low, high, first, count));
    else
        evaluate((float *)words, low, first, count);
}
