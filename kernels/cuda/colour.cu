/* Convolutions from and to the three colours. Eight lanes share the wide side's channels, and each
 * takes several rows, so that a weight is read once for all of them. */
#include "kernels/cuda/rows.cuh"

constexpr int THREADS = 128, LANES = 8, ROWS = 4, BLOCK_ROWS = THREADS / LANES * ROWS;

struct colour_job {
    const float *weights;
    const int *sources;
    int rows;
    stele_tensor in;
    stele_sink sink;
};

static inline __device__ int first_row()
{
    return blockIdx.x * BLOCK_ROWS + threadIdx.x / LANES * ROWS;
}

static inline __device__ int source_of(const colour_job &job, int row, int tap)
{
    return row < job.rows ? job.sources[static_cast<size_t>(row) * 9 + tap] : -1;
}

template <typename T> static __global__ void __launch_bounds__(THREADS) from_colours(colour_job job)
{
    __shared__ float terms[BLOCK_ROWS][9][STELE_COLOURS];
    await_inputs();
    for (int i = threadIdx.x; i < BLOCK_ROWS * 9; i += THREADS) {
        int source = source_of(job, blockIdx.x * BLOCK_ROWS + i / 9, i % 9);
        const float *pixel = static_cast<const float *>(job.in.data) + 3ll * source;
        for (int colour = 0; colour < STELE_COLOURS; colour++)
            terms[i / 9][i % 9][colour] = source < 0 ? 0 : pixel[colour];
    }
    __syncthreads();

    int width = job.sink.out.channels, row = first_row();
    for (int channel = threadIdx.x % LANES * GROUP; channel < width; channel += LANES * GROUP) {
        floats<GROUP> sums[ROWS] = {};
#pragma unroll
        for (int term = 0; term < 9 * STELE_COLOURS; term++) {
            floats<GROUP> weight = load<float, GROUP>(job.weights, term * width + channel);
#pragma unroll
            for (int r = 0; r < ROWS; r++)
#pragma unroll
                for (int i = 0; i < GROUP; i++)
                    sums[r].at[i] += terms[row % BLOCK_ROWS + r][term / 3][term % 3] * weight.at[i];
        }
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            if (row + r < job.rows) finish<T, GROUP>(job.sink, row + r, channel, sums[r]);
    }
}

template <typename T>
static inline __device__ void add_tap(float (&sums)[ROWS][STELE_COLOURS], const colour_job &job,
                                      int tap, int channel)
{
    int width = job.in.channels;
    floats<GROUP> values[ROWS] = {};
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        int source = source_of(job, first_row() + r, tap);
        if (source >= 0)
            values[r] = load<T, GROUP>(job.in.data, static_cast<size_t>(source) * width + channel);
    }
#pragma unroll
    for (int colour = 0; colour < STELE_COLOURS; colour++) {
        floats<GROUP> weight =
            load<float, GROUP>(job.weights, (tap * 3 + colour) * width + channel);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
#pragma unroll
            for (int i = 0; i < GROUP; i++)
                sums[r][colour] += values[r].at[i] * weight.at[i];
    }
}

template <typename T> static __global__ void __launch_bounds__(THREADS) to_colours(colour_job job)
{
    int lane = threadIdx.x % LANES, row = first_row();
    float sums[ROWS][STELE_COLOURS] = {};
    await_inputs();
    for (int channel = lane * GROUP; channel < job.in.channels; channel += LANES * GROUP)
#pragma unroll
        for (int tap = 0; tap < 9; tap++)
            add_tap<T>(sums, job, tap, channel);
#pragma unroll
    for (int r = 0; r < ROWS; r++)
#pragma unroll
        for (int colour = 0; colour < STELE_COLOURS; colour++) {
            floats<1> sum = {lane_sum<LANES>(sums[r][colour])};
            if (lane == colour && row + r < job.rows)
                finish<float, 1>(job.sink, row + r, colour, sum);
        }
}

void cuda_convolve_colour(stele_cuda *cuda, const stele_plan *plan, stele_tensor in,
                          const stele_sink *sink)
{
    bool half = plan->filter->shape.type == STELE_BF16;
    auto kernel = in.channels == STELE_COLOURS ? (half ? from_colours<bf16> : from_colours<float>)
                                               : (half ? to_colours<bf16> : to_colours<float>);
    colour_job job = {static_cast<const float *>(plan->filter->weights), plan->sources, plan->tiles,
                      in, *sink};
    launch(cuda, kernel, blocks_for(plan->tiles, BLOCK_ROWS), THREADS, 0, job);
}
