/* L-BFGS's vector work. The orders are in the host's memory, and each block's read of that would
 * queue behind the others', so one warp first copies them to the device. */
#include "kernels/cuda/rows.cuh"

constexpr int BLOCK = STELE_SEARCH_BLOCK, STEP_THREADS = 256;

static __device__ stele_search_orders device_orders;

static __global__ void fetch_orders(const stele_search_orders *orders)
{
    await_inputs();
    reinterpret_cast<int *>(&device_orders)[threadIdx.x] =
        reinterpret_cast<const int *>(orders)[threadIdx.x];
}

static inline __device__ float *history_at(const stele_search &search, int vector, size_t i)
{
    return search.history + static_cast<size_t>(vector) * search.blocks * BLOCK + i;
}

static __global__ void step_kernel(stele_search search)
{
    size_t i = static_cast<size_t>(blockIdx.x) * STEP_THREADS + threadIdx.x;
    await_inputs();
    const stele_search_orders &orders = device_orders;
    /* Loaded together and summed after, so that their latencies overlap. */
    float remembered[STELE_SEARCH_VECTORS], sum = 0;
#pragma unroll
    for (int k = 0; k < STELE_SEARCH_VECTORS; k++)
        remembered[k] = orders.gains[k] != 0 ? *history_at(search, k, i) : 0;
    float trial = search.trial[i], point = orders.accept ? trial : search.point[i];
    float gradient = (orders.accept ? search.trial_gradient : search.gradient)[i];
#pragma unroll
    for (int k = 0; k < STELE_SEARCH_VECTORS; k++)
        sum += orders.gains[k] * remembered[k];
    float next = stele_trial_at(point, gradient, orders.gradient_gain, sum);
    if (orders.keep) search.best[i] = trial;
    search.point[i] = point;
    search.gradient[i] = gradient;
    search.trial[i] = next;
}

void cuda_search_step(stele_backend *backend, const stele_search *search)
{
    stele_cuda *cuda = as_cuda(backend);
    const stele_search_orders *orders = search->orders;
    launch(cuda, fetch_orders, 1, sizeof *orders / sizeof(int), 0, orders);
    launch(cuda, step_kernel, search->blocks * (BLOCK / STEP_THREADS), STEP_THREADS, 0, *search);
}

/* By one warp, over one block of the vectors. */
static inline __device__ void store_dot(const stele_search &search, int place, const float *a,
                                        const float *b)
{
    float sum = 0;
#pragma unroll
    for (int i = threadIdx.x % 32 * 4, n = 0; n < BLOCK / 128; i += 128, n++) {
        floats<4> left = load<float, 4>(a, i), right = load<float, 4>(b, i);
        for (int k = 0; k < 4; k++)
            sum += left.at[k] * right.at[k];
    }
    sum = lane_sum(sum);
    if (threadIdx.x % 32 == 0)
        search.partials[static_cast<size_t>(place) * search.blocks + blockIdx.x] = sum;
}

static __global__ void __launch_bounds__(BLOCK) measure_kernel(stele_search search)
{
    __shared__ alignas(16) float step[BLOCK], change[BLOCK], free_gradient[BLOCK];
    size_t start = static_cast<size_t>(blockIdx.x) * BLOCK, i = start + threadIdx.x;
    await_inputs();
    int slot = device_orders.slot, vectors = device_orders.vectors;
    stele_search_terms terms = stele_search_terms_at(search.point[i], search.gradient[i],
                                                     search.trial[i], search.trial_gradient[i]);
    *history_at(search, 2 * slot, i) = step[threadIdx.x] = terms.step;
    *history_at(search, 2 * slot + 1, i) = change[threadIdx.x] = terms.change;
    free_gradient[threadIdx.x] = terms.free_gradient;
    __syncthreads();

    int warp = threadIdx.x / 32, warps = BLOCK / 32;
    for (int k = warp; k < vectors; k += warps) {
        store_dot(search, STELE_DOT_CHANGE + k, change, history_at(search, k, start));
        store_dot(search, STELE_DOT_GRADIENT + k, free_gradient, history_at(search, k, start));
    }
    if (warp == warps - 1) store_dot(search, STELE_DOT_SLOPE, step, search.gradient + start);
    if (warp == warps - 2) store_dot(search, STELE_DOT_STEEPNESS, free_gradient, free_gradient);
}

/* One warp for each dot product. */
static __global__ void total_kernel(stele_search search)
{
    double sum = 0;
    await_inputs();
    for (int block = threadIdx.x; block < search.blocks; block += 32)
        sum += search.partials[static_cast<size_t>(blockIdx.x) * search.blocks + block];
    sum = lane_sum(sum);
    if (threadIdx.x == 0) search.dots[blockIdx.x] = sum;
}

void cuda_search_measure(stele_backend *backend, const stele_search *search)
{
    stele_cuda *cuda = as_cuda(backend);
    launch(cuda, measure_kernel, search->blocks, BLOCK, 0, *search);
    launch(cuda, total_kernel, STELE_DOTS, 32, 0, *search);
}
