/* Order statistics. Both reorder the values, and give `otherwise` when there are none. */
#ifndef STELE_ENGINE_QUANTILE_H
#define STELE_ENGINE_QUANTILE_H

#include <gsl/gsl_statistics_float.h>

/* The value with that share, from 0 to 1, of the others below it. */
static inline float stele_quantile(float *values, size_t count, float share, float otherwise)
{
    if (count == 0) return otherwise;
    return gsl_stats_float_select(values, 1, count, (size_t)(share * (double)(count - 1) + 0.5));
}

static inline float stele_median(float *values, size_t count, float otherwise)
{
    return count == 0 ? otherwise : (float)gsl_stats_float_median(values, 1, count);
}

#endif
