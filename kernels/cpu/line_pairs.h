/* Winograd's F(2, 3) down the picture: two lines of a 3 x 3 convolution from four 1 x 3 ones in
 * place of six. Each of those four bands convolves a mix of lines with a mix of the filter's rows.
 * Mixing whole lines costs little, which is why the other axis is left alone. */
#ifndef STELE_KERNELS_CPU_LINE_PAIRS_H
#define STELE_KERNELS_CPU_LINE_PAIRS_H

#include "kernels/dense.h"

enum { STELE_BANDS = 4 };

static const float stele_band_lines[STELE_BANDS][4] = {
    {1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, -1, 0, 1}};
static const float stele_band_taps[STELE_BANDS][3] = {
    {1, 0, 0}, {0.5f, 0.5f, 0.5f}, {0.5f, -0.5f, 0.5f}, {0, 0, 1}};
/* What each band gives to the two lines of the result. */
static const float stele_band_results[STELE_BANDS][2] = {{1, 0}, {1, 1}, {1, -1}, {0, 1}};

/* With few channels or positions, the mixing would cost more than it saves. */
static inline bool stele_takes_line_pairs(const stele_dense *d)
{
    return d->kernel == 3 && d->stride == 1 && d->dilation == 1 && d->margin <= 2 &&
           d->inputs % 2 == 0 && d->outputs % 2 == 0 && d->inputs >= 32 && d->outputs >= 32 &&
           d->images * d->height * d->width >= 512;
}

#endif
