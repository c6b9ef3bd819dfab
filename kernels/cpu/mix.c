#include "kernels/cpu/cpu.h"

enum { BLOCK = 512 };

STELE_ELEMENT void mix_row(const stele_mix *mix, const stele_sink *sink, int row, stele_type type)
{
    alignas(64) float values[STELE_CPU_MOST_CHANNELS];
    size_t channels = (size_t)sink->out.channels, width = (size_t)mix->width;
    float scale = mix->scale * (mix->row_scales ? mix->row_scales[row] : 1);
    const int *sources = mix->sources ? mix->sources + (size_t)row * width : &row;
    const void *in = stele_cpu_row_or_zeros(mix->in, sources[0]);
    for (size_t c = 0; c < channels; c++)
        values[c] = scale * stele_cpu_load(in, c, type);
    for (size_t k = 1; mix->sources && k < width; k++) {
        in = stele_cpu_row_or_zeros(mix->in, sources[k]);
        for (size_t c = 0; c < channels; c++)
            values[c] += scale * stele_cpu_load(in, c, type);
    }
    stele_cpu_finish(sink, mix->targets ? mix->targets[row] : row, values, type);
}

STELE_VECTORISED static void mix_block(const stele_mix *mix, const stele_sink *sink, int first)
{
    for (int row = first, end = stele_min(first + BLOCK, mix->rows); row < end; row++)
        STELE_BY_TYPE(sink->out.type, mix_row, mix, sink, row);
}

void stele_cpu_mix(stele_backend *backend, const stele_mix *mix, const stele_sink *sink)
{
#pragma omp parallel for schedule(dynamic) num_threads(((stele_cpu *)backend)->threads)
    for (int first = 0; first < mix->rows; first += BLOCK)
        mix_block(mix, sink, first);
}
