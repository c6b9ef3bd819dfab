/* Gram matrices, their distances and their gradient. cuBLAS is column-major, so it is given each
 * product transposed. */
#include "kernels/cuda/rows.cuh"

constexpr int THREADS = 256;

static cudaDataType_t blas_type(stele_tensor tensor)
{
    return tensor.type == STELE_BF16 ? CUDA_R_16BF : CUDA_R_32F;
}

void cuda_gram(stele_backend *backend, float *sum, stele_tensor a, stele_tensor b, float scale,
               bool accumulate)
{
    stele_cuda *cuda = as_cuda(backend);
    int channels = a.channels;
    float kept = accumulate;
    cuda_ok(cuda, cublasGemmEx(cuda->lane->blas, CUBLAS_OP_N, CUBLAS_OP_T, channels, channels,
                               a.rows, &scale, b.data, blas_type(b), channels, a.data, blas_type(a),
                               channels, &kept, sum, CUDA_R_32F, channels, CUBLAS_COMPUTE_32F,
                               CUBLAS_GEMM_DEFAULT));
}

void cuda_multiply(stele_backend *backend, stele_tensor out, stele_tensor a, stele_tensor b)
{
    stele_cuda *cuda = as_cuda(backend);
    int channels = a.channels;
    float one = 1, zero = 0;
    cuda_ok(cuda, cublasGemmEx(cuda->lane->blas, CUBLAS_OP_N, CUBLAS_OP_N, channels, a.rows,
                               channels, &one, b.data, blas_type(b), channels, a.data, blas_type(a),
                               channels, &zero, out.data, blas_type(out), channels,
                               CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

static inline __device__ int cells_of(const stele_match &match)
{
    return match.difference.rows * match.difference.channels;
}

/* Block (part, target) sums its share of the squared differences. */
static __global__ void measure_distances(stele_match match)
{
    __shared__ float warps[THREADS / 32];
    int cells = cells_of(match);
    const float *target = match.targets + static_cast<size_t>(blockIdx.y) * cells;
    float sum = 0;
    await_inputs();
    for (int i = (blockIdx.x * THREADS + threadIdx.x) * GROUP; i < cells;
         i += gridDim.x * THREADS * GROUP) {
        floats<GROUP> a = load<float, GROUP>(match.matrix, i), b = load<float, GROUP>(target, i);
        for (int k = 0; k < GROUP; k++)
            sum += (a.at[k] - b.at[k]) * (a.at[k] - b.at[k]);
    }
    sum = lane_sum(sum);
    if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = lane_sum<THREADS / 32>(warps[threadIdx.x % (THREADS / 32)]);
    if (threadIdx.x == 0) match.partials[blockIdx.y * STELE_MATCH_PARTS + blockIdx.x] = sum;
}

/* Every warp finds the nearest for itself, which is cheaper than another launch. */
template <typename T> static __global__ void store_difference(stele_match match, int parts)
{
    stele_nearest nearest = {};
    await_inputs();
    for (int t = 0; t < match.target_count; t++) {
        double distance = 0;
        for (int part = threadIdx.x % 32; part < parts; part += 32)
            distance += match.partials[t * STELE_MATCH_PARTS + part];
        distance = lane_sum(distance);
        if (t == 0 || distance < nearest.distance) nearest = {distance, t};
    }
    int cells = cells_of(match), i = (blockIdx.x * THREADS + threadIdx.x) * GROUP;
    if (i == 0) *match.nearest = nearest;
    if (i >= cells) return;
    floats<GROUP> a = load<float, GROUP>(match.matrix, i);
    floats<GROUP> b =
        load<float, GROUP>(match.targets, static_cast<size_t>(nearest.target) * cells + i);
    for (int k = 0; k < GROUP; k++)
        a.at[k] = match.gain * (a.at[k] - b.at[k]);
    store<T, GROUP>(match.difference.data, i, a);
}

void cuda_match(stele_backend *backend, const stele_match *match)
{
    stele_cuda *cuda = as_cuda(backend);
    int blocks = blocks_for(match->difference.rows * match->difference.channels / GROUP, THREADS);
    int parts = stele_min(blocks, STELE_MATCH_PARTS);
    launch(cuda, measure_distances, dim3(parts, match->target_count), THREADS, 0, *match);
    launch(cuda,
           match->difference.type == STELE_BF16 ? store_difference<bf16> : store_difference<float>,
           blocks, THREADS, 0, *match, parts);
}
