#include "kernels/cuda/rows.cuh"

constexpr int THREADS = 256;

template <typename T, int N> static __global__ void mix_kernel(stele_mix mix, stele_sink sink)
{
    unsigned groups = sink.out.channels / N, item = blockIdx.x * THREADS + threadIdx.x;
    int row = item / groups, channel = item % groups * N;
    await_inputs();
    if (row >= mix.rows) return;
    int target = mix.targets ? mix.targets[row] : row;
    if (target < 0) return;

    float scale = mix.scale * (mix.row_scales ? mix.row_scales[row] : 1);
    floats<N> sum = {};
#pragma unroll 4
    for (int k = 0; k < mix.width; k++) {
        int source = mix.sources ? mix.sources[static_cast<size_t>(row) * mix.width + k] : row;
        floats<N> values = {};
        if (source >= 0)
            values =
                load<T, N>(mix.in.data, static_cast<size_t>(source) * mix.in.channels + channel);
#pragma unroll
        for (int i = 0; i < N; i++)
            sum.at[i] += scale * values.at[i];
    }
    finish<T, N>(sink, target, channel, sum);
}

/* Beyond the table's contract, a target of -1 drops its row. */
void cuda_mix(stele_backend *backend, const stele_mix *mix, const stele_sink *sink)
{
    bool grouped = sink->out.channels % GROUP == 0;
    auto kernel = sink->out.type == STELE_BF16 ? mix_kernel<bf16, GROUP>
                  : grouped                    ? mix_kernel<float, GROUP>
                                               : mix_kernel<float, 1>;
    size_t items = static_cast<size_t>(mix->rows) * sink->out.channels / (grouped ? GROUP : 1);
    launch(as_cuda(backend), kernel, blocks_for(items, THREADS), THREADS, 0, *mix, *sink);
}
