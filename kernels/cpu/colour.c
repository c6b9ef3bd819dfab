/* Convolutions from and to the three colours. */
#include "kernels/colour.h"
#include "kernels/cpu/cpu.h"

enum { BLOCK = 512 };

STELE_ELEMENT void from_colours(const stele_plan *plan, stele_tensor in, const stele_sink *sink,
                                int row, stele_type type)
{
    size_t width = (size_t)sink->out.channels;
    const float *weights = plan->filter->colour_weights;
    alignas(64) float values[STELE_CPU_MOST_CHANNELS];
    float terms[9][STELE_COLOURS];
    for (size_t tap = 0; tap < 9; tap++)
        memcpy(terms[tap], stele_cpu_row_or_zeros(in, plan->sources[(size_t)row * 9 + tap]),
               sizeof terms[tap]);
#pragma omp simd
    for (size_t c = 0; c < width; c++) {
        /* Three sums, so that each addition need not wait for the last. */
        float red = 0, green = 0, blue = 0;
#pragma GCC unroll 9
        for (size_t tap = 0; tap < 9; tap++) {
            red += terms[tap][0] * weights[3 * tap * width + c];
            green += terms[tap][1] * weights[(3 * tap + 1) * width + c];
            blue += terms[tap][2] * weights[(3 * tap + 2) * width + c];
        }
        values[c] = red + green + blue;
    }
    stele_cpu_finish(sink, row, values, type);
}

STELE_ELEMENT void to_colours(const stele_plan *plan, stele_tensor in, const stele_sink *sink,
                              int row, stele_type type)
{
    enum { LANES = STELE_WIDTH_STEP };
    size_t width = (size_t)in.channels;
    float red[LANES] = {0}, green[LANES] = {0}, blue[LANES] = {0};
    for (size_t tap = 0; tap < 9; tap++) {
        const void *source = stele_cpu_row_or_zeros(in, plan->sources[(size_t)row * 9 + tap]);
        const float *weights = plan->filter->colour_weights + 3 * tap * width;
        for (size_t start = 0; start < width; start += LANES)
#pragma omp simd
            for (size_t i = 0; i < LANES; i++) {
                float value = stele_cpu_load(source, start + i, type);
                red[i] += value * weights[start + i];
                green[i] += value * weights[width + start + i];
                blue[i] += value * weights[2 * width + start + i];
            }
    }
    float values[STELE_COLOURS] = {0};
    for (size_t i = 0; i < LANES; i++) {
        values[0] += red[i];
        values[1] += green[i];
        values[2] += blue[i];
    }
    stele_sink colours = *sink;
    colours.out.channels = STELE_COLOURS;
    stele_cpu_finish(&colours, row, values, STELE_F32);
}

STELE_VECTORISED static void convolve_block(const stele_plan *plan, stele_tensor in,
                                            const stele_sink *sink, int first)
{
    for (int row = first, end = stele_min(first + BLOCK, plan->tiles); row < end; row++)
        if (in.channels == STELE_COLOURS)
            STELE_BY_TYPE(sink->out.type, from_colours, plan, in, sink, row);
        else
            STELE_BY_TYPE(in.type, to_colours, plan, in, sink, row);
}

void stele_cpu_colour(stele_cpu *cpu, const stele_plan *plan, stele_tensor in,
                      const stele_sink *sink)
{
#pragma omp parallel for schedule(dynamic) num_threads(cpu->threads)
    for (int first = 0; first < plan->tiles; first += BLOCK)
        convolve_block(plan, in, sink, first);
}
