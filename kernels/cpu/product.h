/* The matrix product inside a dense convolution, whose left side is read where it lies. */
#ifndef STELE_KERNELS_CPU_PRODUCT_H
#define STELE_KERNELS_CPU_PRODUCT_H

#include "kernels/cpu/cpu.h"

/* A float, or two bf16 values whose products are summed. */
typedef uint32_t __attribute__((may_alias)) stele_word;

enum {
    STELE_PRODUCT_ROW_STEP = 24,
    STELE_PRODUCT_COLUMN_STEP = 16,
    STELE_PRODUCT_MOST_COLUMNS = 64,
    STELE_MOST_TERMS = 3,
};

/* sums[m][n] is the sum, over runs r and their steps i, of
 * left[rows[m] + runs[r] + i * step] * right[r * length + i][n]. */
typedef struct {
    stele_type type;
    const stele_word *left, *right;
    const int *rows, *runs;
    int row_count, columns; /* Multiples of the steps above. */
    int run_count, length, step;
    float *sums;
    const float *start; /* A number for each column to start from; NULL adds to the sums. */
} stele_product;

/* On the calling thread. bf16 needs a CPU whose `fastest` it is. */
void stele_cpu_product(stele_cpu *cpu, const stele_product *product);

static inline int stele_word_values(stele_type type)
{
    return type == STELE_BF16 ? 2 : 1;
}

/* Values that are a sum of arrays, each times its gain. With no terms they are zeros. */
typedef struct {
    int count;
    const float *arrays[STELE_MOST_TERMS];
    float gains[STELE_MOST_TERMS];
} stele_terms;

/* An array that is NULL adds nothing. */
static inline void stele_terms_add(stele_terms *terms, float gain, const float *array)
{
    if (!array || gain == 0) return;
    terms->arrays[terms->count] = array;
    terms->gains[terms->count++] = gain;
}

/* Makes words of neighbouring values from `first` on, in rows of `depth` that are each filled up to
 * whole words. */
void stele_cpu_round(stele_word *words, const stele_terms *values, size_t first, int rows,
                     int depth, stele_type type);

/* Makes `count` words from as many values of `low`, and for bf16 of `high`, from `first` on. */
void stele_cpu_pair(stele_word *words, const stele_terms *low, const stele_terms *high,
                    size_t first, int count, stele_type type);

/* avx512.c does the work of those three, the last two in bf16. */
void stele_avx512_product(const stele_product *product);
void stele_avx512_round(stele_word *words, const stele_terms *values, size_t first, int rows,
                        int depth);
void stele_avx512_pair(stele_word *words, const stele_terms *low, const stele_terms *high,
                       size_t first, int count);

/* Reserves `words` of a workspace, of which *used are taken, and says where they start. */
static inline size_t stele_reserve_words(size_t *used, size_t words)
{
    size_t start = *used;
    *used += (words + 15) / 16 * 16;
    return start;
}

static inline int stele_product_rows(int rows)
{
    return stele_ceil_div(rows, STELE_PRODUCT_ROW_STEP) * STELE_PRODUCT_ROW_STEP;
}

/* Right sides are cut into slabs of the most columns. This is the padded width of one. */
static inline int stele_slab_columns(int columns, int slab)
{
    int left = columns - slab * STELE_PRODUCT_MOST_COLUMNS, step = STELE_PRODUCT_COLUMN_STEP;
    return stele_min(STELE_PRODUCT_MOST_COLUMNS, stele_ceil_div(left, step) * step);
}

/* dense.c finds x or y, and filter_gradient.c the filter. Sizes are in words. */
size_t stele_cpu_filter_gradient_size(const stele_dense *);
void stele_cpu_filter_gradient(stele_cpu *, const stele_dense *, const stele_dense_data *);

#endif
