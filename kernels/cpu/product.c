/* Without AVX-512 there is only fp32, which is gathered for oneDNN's sgemm. */
#include "kernels/cpu/product.h"

#ifdef __x86_64__
#define ON_X86(call) (call)
#else
#define ON_X86(call) ((void)sizeof(((call), 0)))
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
    if (cpu->has_avx512) {
        ON_X86(stele_avx512_product(p));
        return;
    }
    for (int m = 0; p->start && m < p->row_count; m++)
        memcpy(p->sums + m * p->columns, p->start, p->columns * sizeof *p->sums);
    if (!p->run_count) return;
    bool transposed = p->step != 1;
    (transposed ? gather_rows : gather_runs)(p);
    stele_onednn_sgemm(cpu->onednn, transposed, p->row_count, p->columns, p->run_count * p->length,
                       1, p->panel, (const float *)p->right, 1, p->sums);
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
