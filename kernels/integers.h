/* Whole-number arithmetic that C lacks. */
#ifndef STELE_KERNELS_INTEGERS_H
#define STELE_KERNELS_INTEGERS_H

static inline int stele_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int stele_max(int a, int b)
{
    return a > b ? a : b;
}

/* For a >= 0 and b > 0. */
static inline int stele_ceil_div(int a, int b)
{
    return (a + b - 1) / b;
}

#endif
