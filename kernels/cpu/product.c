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

void stele_cpu_round(stele_word *words, const float *values, int rows, int depth, stele_type type)
{
    if (type == STELE_BF16)
        ON_X86(stele_avx512_round(words, values, rows, depth));
    else
        memcpy(words, values, sizeof *words * rows * depth);
}

void stele_cpu_pair(stele_word *words, const float *low, const float *high, int count,
                    stele_type type)
{
    if (type == STELE_BF16)
        ON_X86(stele_avx512_pair(words, low, high, count));
    else if (low)
        memcpy(words, low, count * sizeof *words);
    else
        memset(words, 0, count * sizeof *words);
}
