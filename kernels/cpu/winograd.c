/* Winograd's F(2 x 2, 3 x 3): 16 products where the direct way has 36 (Lavin and Gray, 2016).
 *
 * A thread takes a block of tiles from gathering to scattering while it is still in its cache. An
 * output depends only on its own nine inputs, so a tile's idle corners need none. */
#include "kernels/cpu/cpu.h"

enum { POINTS = 16, OUTPUTS = 4 };

/* Narrow layers need long blocks to hide a call's cost; wide ones short blocks to stay in cache. */
static int block_tiles(stele_filter_shape shape)
{
    return shape.inputs * shape.outputs <= 64 * 128 ? 96 : 48;
}

/* The extra cache line keeps the 16 planes out of each other's cache sets. */
static size_t plane_length(int tiles, int channels)
{
    return (size_t)tiles * (size_t)channels + 32;
}

/* One output's row of the matrix for one point: G g transpose(G). */
STELE_VECTORISED static void transform_filter(float *restrict row, const float *restrict weights,
                                              size_t inputs, int point)
{
    static const float g[4][3] = {{1, 0, 0}, {0.5f, 0.5f, 0.5f}, {0.5f, -0.5f, 0.5f}, {0, 0, 1}};
    memset(row, 0, inputs * sizeof *row);
    for (size_t tap = 0; tap < 9; tap++) {
        float share = g[point / 4][tap / 3] * g[point % 4][tap % 3];
        for (size_t c = 0; share != 0 && c < inputs; c++)
            row[c] += share * weights[tap * inputs + c];
    }
}

void stele_cpu_winograd_prepare(stele_cpu *cpu, stele_filter *filter, const float *weights)
{
    stele_filter_shape shape = filter->shape;
    size_t inputs = (size_t)shape.inputs, outputs = (size_t)shape.outputs;
    filter->winograd = stele_products_open(cpu->onednn, shape, block_tiles(shape), POINTS);
    float *matrix = (float *)stele_cpu_scratch(cpu, inputs * outputs * sizeof(float));
    for (int point = 0; point < POINTS && !cpu->base.fault; point++) {
#pragma omp parallel for num_threads(cpu->threads)
        for (size_t o = 0; o < outputs; o++)
            transform_filter(matrix + o * inputs, weights + o * 9 * inputs, inputs, point);
        stele_products_set(filter->winograd, point, matrix);
    }
}

/* A row of transpose(B) d B mixes only two rows of the tile, so few pointers are live at once. */
STELE_ELEMENT void transform_input_row(void *out, size_t plane, const void *const *first,
                                       const void *const *second, float sign, size_t channels,
                                       stele_type type)
{
    const void *a0 = first[0], *a1 = first[1], *a2 = first[2], *a3 = first[3];
    const void *b0 = second[0], *b1 = second[1], *b2 = second[2], *b3 = second[3];
#pragma omp simd
    for (size_t c = 0; c < channels; c++) {
        float t0 = stele_cpu_load(a0, c, type) + sign * stele_cpu_load(b0, c, type);
        float t1 = stele_cpu_load(a1, c, type) + sign * stele_cpu_load(b1, c, type);
        float t2 = stele_cpu_load(a2, c, type) + sign * stele_cpu_load(b2, c, type);
        float t3 = stele_cpu_load(a3, c, type) + sign * stele_cpu_load(b3, c, type);
        stele_cpu_store(out, c, type, t0 - t2);
        stele_cpu_store(out, plane + c, type, t1 + t2);
        stele_cpu_store(out, 2 * plane + c, type, t2 - t1);
        stele_cpu_store(out, 3 * plane + c, type, t1 - t3);
    }
}

STELE_ELEMENT void transform_input(char *out, size_t plane, stele_tensor in, const int *sources,
                                   stele_type type)
{
    const void *d[POINTS];
    for (int i = 0; i < POINTS; i++)
        d[i] = stele_cpu_row_or_zeros(in, sources[i]);
    size_t channels = (size_t)in.channels, row = 4 * plane * stele_type_size(type);
    transform_input_row(out, plane, d, d + 8, -1, channels, type);
    transform_input_row(out + row, plane, d + 4, d + 8, 1, channels, type);
    transform_input_row(out + 2 * row, plane, d + 8, d + 4, -1, channels, type);
    transform_input_row(out + 3 * row, plane, d + 4, d + 12, -1, channels, type);
}

STELE_ELEMENT float left(const float *row, size_t plane)
{
    return row[0] + row[plane] + row[2 * plane];
}

STELE_ELEMENT float right(const float *row, size_t plane)
{
    return row[plane] - row[2 * plane] - row[3 * plane];
}

/* transpose(A) m A. */
STELE_ELEMENT void transform_output(const stele_sink *sink, const int *targets, const float *m,
                                    size_t plane, stele_type type)
{
    alignas(64) float y[OUTPUTS][STELE_CPU_MOST_CHANNELS + 16];
    size_t channels = (size_t)sink->out.channels;
#pragma omp simd
    for (size_t c = 0; c < channels; c++) {
        const float *row0 = m + c, *row1 = row0 + 4 * plane, *row2 = row1 + 4 * plane,
                    *row3 = row2 + 4 * plane;
        y[0][c] = left(row0, plane) + left(row1, plane) + left(row2, plane);
        y[1][c] = right(row0, plane) + right(row1, plane) + right(row2, plane);
        y[2][c] = left(row1, plane) - left(row2, plane) - left(row3, plane);
        y[3][c] = right(row1, plane) - right(row2, plane) - right(row3, plane);
    }
    for (int i = 0; i < OUTPUTS; i++)
        if (targets[i] >= 0) stele_cpu_finish(sink, targets[i], y[i], type);
}

typedef struct {
    const stele_plan *plan;
    stele_tensor in;
    const stele_sink *sink;
    int block;
    size_t in_plane, out_plane;
} convolution;

STELE_VECTORISED static void convolve_block(const convolution *job, int first, char *scratch)
{
    const stele_plan *plan = job->plan;
    stele_type type = job->in.type;
    size_t count = (size_t)stele_min(job->block, plan->tiles - first);
    size_t row_size = stele_row_size(job->in), plane_size = job->in_plane * stele_type_size(type);
    const int *sources = plan->sources + (size_t)first * POINTS;
    const int *targets = plan->targets + (size_t)first * OUTPUTS;
    float *products = (float *)scratch;
    char *inputs = (char *)(products + POINTS * job->out_plane);

    for (size_t t = 0; t < count; t++)
        STELE_BY_TYPE(type, transform_input, inputs + t * row_size, job->in_plane, job->in,
                      sources + t * POINTS);
    for (int point = 0; point < POINTS; point++) {
        char *plane = inputs + (size_t)point * plane_size;
        /* Leftovers in a short block could be denormal, and slow. */
        memset(plane + count * row_size, 0, ((size_t)job->block - count) * row_size);
        stele_products_run(plan->filter->winograd, point, products + (size_t)point * job->out_plane,
                           plane);
    }
    for (size_t t = 0; t < count; t++)
        STELE_BY_TYPE(type, transform_output, job->sink, targets + t * OUTPUTS,
                      products + t * (size_t)job->sink->out.channels, job->out_plane);
}

void stele_cpu_winograd(stele_cpu *cpu, const stele_plan *plan, stele_tensor in,
                        const stele_sink *sink)
{
    stele_filter_shape shape = plan->filter->shape;
    int block = block_tiles(shape);
    convolution job = {plan,
                       in,
                       sink,
                       block,
                       plane_length(block, shape.inputs),
                       plane_length(block, shape.outputs)};
    size_t each =
        POINTS * (job.in_plane * stele_type_size(in.type) + job.out_plane * sizeof(float));
    char *scratch = stele_cpu_scratch(cpu, each * (size_t)cpu->threads);
    if (!scratch) return;
#pragma omp parallel for schedule(dynamic) num_threads(cpu->threads)
    for (int first = 0; first < plan->tiles; first += block)
        convolve_block(&job, first, scratch + each * (size_t)omp_get_thread_num());
}
