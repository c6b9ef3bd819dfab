/* Device code for reading and writing a tensor's values, N neighbouring channels at a time. */
#ifndef STELE_KERNELS_CUDA_ROWS_CUH
#define STELE_KERNELS_CUDA_ROWS_CUH

#include <cuda_bf16.h>

#include "kernels/cuda/cuda.cuh"

using bf16 = __nv_bfloat16;

/* Eight bf16 fill the widest load. */
constexpr int GROUP = 8;

template <typename T, int N> struct alignas(N * sizeof(T) < 16 ? N * sizeof(T) : 16) packed {
    T at[N];
};

template <int N> using floats = packed<float, N>;

template <typename T, int N> static inline __device__ floats<N> load(const void *data, size_t first)
{
    packed<T, N> raw =
        *reinterpret_cast<const packed<T, N> *>(static_cast<const T *>(data) + first);
    floats<N> values;
#pragma unroll
    for (int i = 0; i < N; i++)
        values.at[i] = static_cast<float>(raw.at[i]);
    return values;
}

template <typename T, int N>
static inline __device__ void store(void *data, size_t first, const floats<N> &values)
{
    packed<T, N> raw;
#pragma unroll
    for (int i = 0; i < N; i++)
        raw.at[i] = static_cast<T>(values.at[i]);
    *reinterpret_cast<packed<T, N> *>(static_cast<T *>(data) + first) = raw;
}

/* Applies the sink's fused steps, and stores the result. */
template <typename T, int N>
static inline __device__ void finish(const stele_sink &sink, int row, int channel, floats<N> values)
{
    size_t first = static_cast<size_t>(row) * sink.out.channels + channel;
    floats<N> bias = {}, add = {}, gate = {};
    if (sink.bias) bias = load<float, N>(sink.bias, channel);
    if (sink.add) add = load<T, N>(sink.add, first);
    if (sink.gate) gate = load<T, N>(sink.gate, first);
#pragma unroll
    for (int i = 0; i < N; i++) {
        float value = values.at[i] + bias.at[i] + add.at[i];
        if (sink.rectify) value = stele_gated(value, value);
        values.at[i] = sink.gate ? stele_gated(value, gate.at[i]) : value;
    }
    store<T, N>(sink.out.data, first, values);
}

/* Over each aligned run of `lanes` lanes; all of them get it. */
template <int lanes = 32, typename T> static inline __device__ T lane_sum(T value)
{
#pragma unroll
    for (int away = lanes / 2; away > 0; away /= 2)
        value += __shfl_xor_sync(~0u, value, away);
    return value;
}

#endif
