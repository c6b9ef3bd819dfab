/* Gram matrices, their distances and their gradient, all in fp32. */
#include "kernels/cpu/cpu.h"

/* Rows are widened a block at a time. Each slab of blocks has a sum of its own. */
enum { BLOCK = 256, MOST_SLABS = 16 };

STELE_VECTORISED static void widen(float *out, const uint16_t *in, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = stele_from_bf16(in[i]);
}

STELE_VECTORISED static void narrow(uint16_t *out, const float *in, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = stele_to_bf16(in[i]);
}

/* Uses `room` only if the rows are not fp32 already. */
static const float *as_floats(stele_tensor tensor, int first, int rows, float *room)
{
    if (tensor.type == STELE_F32) return stele_cpu_row(tensor, first);
    widen(room, stele_cpu_row(tensor, first), (size_t)rows * (size_t)tensor.channels);
    return room;
}

void stele_cpu_gram(stele_backend *backend, float *sum, stele_tensor a, stele_tensor b, float scale,
                    bool accumulate)
{
    stele_cpu *cpu = (stele_cpu *)backend;
    int channels = a.channels;
    /* An even count suits two cores, and a slab should outweigh adding up its sum. */
    int slabs = stele_min(2 * stele_ceil_div(a.rows, 8 * channels), MOST_SLABS);
    int slab_rows = stele_ceil_div(a.rows, slabs);
    slabs = stele_ceil_div(a.rows, slab_rows);
    size_t cells = (size_t)channels * (size_t)channels, block = (size_t)channels * BLOCK;
    float *sums = (float *)stele_cpu_scratch(
        cpu, ((size_t)slabs * cells + (size_t)cpu->threads * 2 * block) * sizeof(float));
    if (!sums) return;
#pragma omp parallel num_threads(cpu->threads)
    {
        float *room = sums + (size_t)slabs * cells + (size_t)omp_get_thread_num() * 2 * block;
#pragma omp for schedule(dynamic)
        for (int slab = 0; slab < slabs; slab++) {
            int start = slab * slab_rows, end = stele_min(start + slab_rows, a.rows);
            for (int first = start; first < end; first += BLOCK) {
                int rows = stele_min(BLOCK, end - first);
                const float *left = as_floats(a, first, rows, room);
                const float *right =
                    a.data == b.data ? left : as_floats(b, first, rows, room + block);
                stele_onednn_sgemm(cpu->onednn, true, channels, channels, rows, scale, left, right,
                                   first > start, sums + (size_t)slab * cells);
            }
        }
#pragma omp for
        for (size_t row = 0; row < cells; row += (size_t)channels) {
            if (!accumulate) memset(sum + row, 0, (size_t)channels * sizeof *sum);
            for (size_t slab = 0; slab < (size_t)slabs; slab++)
                for (size_t i = row; i < row + (size_t)channels; i++)
                    sum[i] += sums[slab * cells + i];
        }
    }
}

void stele_cpu_multiply(stele_backend *backend, stele_tensor out, stele_tensor a, stele_tensor b)
{
    stele_cpu *cpu = (stele_cpu *)backend;
    int channels = a.channels;
    size_t cells = (size_t)channels * (size_t)channels, block = (size_t)channels * BLOCK;
    float *scratch =
        (float *)stele_cpu_scratch(cpu, (cells + (size_t)cpu->threads * 2 * block) * sizeof(float));
    if (!scratch) return;
    const float *right = as_floats(b, 0, channels, scratch);
#pragma omp parallel for schedule(dynamic) num_threads(cpu->threads)
    for (int first = 0; first < a.rows; first += BLOCK) {
        int rows = stele_min(BLOCK, a.rows - first);
        float *room = scratch + cells + (size_t)omp_get_thread_num() * 2 * block;
        float *product = out.type == STELE_F32 ? stele_cpu_row(out, first) : room + block;
        stele_onednn_sgemm(cpu->onednn, false, rows, channels, channels, 1,
                           as_floats(a, first, rows, room), right, 0, product);
        if (out.type == STELE_BF16)
            narrow(stele_cpu_row(out, first), product, (size_t)rows * (size_t)channels);
    }
}

STELE_VECTORISED static double distance(const float *a, const float *b, size_t count)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += (double)(a[i] - b[i]) * (double)(a[i] - b[i]);
    return sum;
}

STELE_ELEMENT void store_difference(const stele_match *match, const float *target, size_t cells,
                                    stele_type type)
{
    const float *matrix = match->matrix, gain = match->gain;
    void *out = match->difference.data;
    for (size_t i = 0; i < cells; i++)
        stele_cpu_store(out, i, type, gain * (matrix[i] - target[i]));
}

void stele_cpu_match(stele_backend *, const stele_match *match)
{
    size_t cells = (size_t)match->difference.rows * (size_t)match->difference.channels;
    stele_nearest nearest = {0};
    for (int t = 0; t < match->target_count; t++) {
        double away = distance(match->matrix, match->targets + (size_t)t * cells, cells);
        if (t == 0 || away < nearest.distance) nearest = (stele_nearest){away, t};
    }
    *match->nearest = nearest;
    STELE_BY_TYPE(match->difference.type, store_difference, match,
                  match->targets + (size_t)nearest.target * cells, cells);
}
