/* A convolution that gathers its own rows, for Hopper's tensor cores in bf16.
 *
 * It is a matrix product whose left operand is read through the plan's table, so it computes single
 * positions rather than tiles, and needs no pass to gather, scatter or apply the sink. */
#include "kernels/cuda/rows.cuh"
#include "kernels/cuda/wgmma.cuh"

/* A step takes 64 channels of one tap: a line of 128 bytes for each row, in 8 pieces. */
constexpr int STEP_CHANNELS = 64, LINE = 128, PIECES = 8, WARPGROUP = 128;

/* Gathering is what limits the kernel, so two warpgroups do it. */
constexpr int FETCHERS = 2 * WARPGROUP;

struct hopper_job {
    const bf16 *in, *weights;
    const int *sources;
    int rows, inputs;
    stele_sink sink;
};

/* A block's share: 64 rows for each multiplying warpgroup, by COLUMNS outputs. The fetchers
 * run up to STAGES steps ahead. */
template <int WARPGROUPS, int COLUMNS_, int STAGES_> struct tiling {
    static constexpr int MULTIPLIERS = WARPGROUP * WARPGROUPS, THREADS = MULTIPLIERS + FETCHERS;
    static constexpr int ROWS = 64 * WARPGROUPS, COLUMNS = COLUMNS_, STAGES = STAGES_;
    /* The sums leave through the stages' memory; the padding spreads their rows over the banks. */
    static constexpr int SUMS_PITCH = COLUMNS + 8;

    struct memory {
        union {
            struct {
                char rows[ROWS * LINE], weights[COLUMNS * LINE];
            } stages[STAGES];
            float sums[ROWS * SUMS_PITCH];
        };
        uint64_t filled[STAGES], emptied[STAGES];
        int sources[ROWS * 9];
    };
};

static inline __device__ uint32_t address(const void *shared)
{
    return static_cast<uint32_t>(__cvta_generic_to_shared(shared));
}

/* Where a line keeps a piece, so that the tensor cores meet no bank twice. */
static inline __host__ __device__ int swizzled(int piece, int line)
{
    return piece ^ line % PIECES;
}

/* Taps are innermost, since they read nearly the same rows. */
template <typename T>
static inline __device__ void fetch(const hopper_job &job, typename T::memory &shared, int steps)
{
    constexpr int AT_ONCE = FETCHERS / PIECES;
    int piece = threadIdx.x % PIECES, line = (threadIdx.x - T::MULTIPLIERS) / PIECES;
    const bf16 *weights = job.weights + blockIdx.y * T::COLUMNS * STEP_CHANNELS;
    for (int step = 0; step < steps; step++) {
        int stage = step % T::STAGES, sources[T::ROWS / AT_ONCE];
#pragma unroll
        for (int r = 0; r < T::ROWS / AT_ONCE; r++)
            sources[r] = shared.sources[(line + r * AT_ONCE) * 9 + step % 9];
        barrier_wait(address(&shared.emptied[stage]), step / T::STAGES - 1);
        if (threadIdx.x == T::MULTIPLIERS)
            copy_bulk(address(shared.stages[stage].weights),
                      weights + step * job.sink.out.channels * STEP_CHANNELS, T::COLUMNS * LINE,
                      address(&shared.filled[stage]));
        const bf16 *from = job.in + step / 9 * STEP_CHANNELS + piece * GROUP;
        uint32_t to = address(shared.stages[stage].rows) + line * LINE + swizzled(piece, line) * 16;
#pragma unroll
        for (int r = 0; r < T::ROWS / AT_ONCE; r++)
            copy_async(to + r * AT_ONCE * LINE,
                       from + static_cast<size_t>(max(sources[r], 0)) * job.inputs,
                       sources[r] >= 0);
        barrier_arrive_after_copies(address(&shared.filled[stage]));
    }
}

template <typename T> static inline __device__ void multiply(typename T::memory &shared, int steps)
{
    float sums[T::COLUMNS / 2] = {};
    int lane = threadIdx.x % 32;
    for (int step = 0; step < steps; step++) {
        int stage = step % T::STAGES;
        uint32_t rows = address(shared.stages[stage].rows) + threadIdx.x / WARPGROUP * 64 * LINE;
        uint32_t weights = address(shared.stages[stage].weights);
        barrier_wait(address(&shared.filled[stage]), step / T::STAGES);
        publish_shared();
        begin_products();
#pragma unroll
        for (int bytes = 0; bytes < LINE; bytes += 32)
            multiply_async(sums, describe_tile(rows + bytes), describe_tile(weights + bytes));
        commit_products();
        await_products<1>();
        if (step > 0 && lane == 0) barrier_arrive(address(&shared.emptied[(step - 1) % T::STAGES]));
    }
    await_products<0>();
    pin(sums);

    /* No warpgroup may still be reading the stages. */
    asm volatile("bar.sync 1, %0;" ::"n"(T::MULTIPLIERS) : "memory");
    float *mine = shared.sums + (threadIdx.x / 32 * 16 + lane / 4) * T::SUMS_PITCH + lane % 4 * 2;
#pragma unroll
    for (int i = 0; i < T::COLUMNS / 2; i += 2)
        store<float, 2>(mine, i / 2 % 2 * 8 * T::SUMS_PITCH + i / 4 * 8, {sums[i], sums[i + 1]});
}

template <typename T>
static inline __device__ void write_out(const hopper_job &job, const typename T::memory &shared)
{
    constexpr int GROUPS = T::COLUMNS / GROUP;
#pragma unroll 2
    for (int item = threadIdx.x; item < T::ROWS * GROUPS; item += T::THREADS) {
        int local = item / GROUPS, column = item % GROUPS * GROUP,
            row = blockIdx.x * T::ROWS + local;
        if (row < job.rows)
            finish<bf16, GROUP>(job.sink, row, blockIdx.y * T::COLUMNS + column,
                                load<float, GROUP>(shared.sums, local * T::SUMS_PITCH + column));
    }
}

template <typename T> static __global__ void __launch_bounds__(T::THREADS) convolve(hopper_job job)
{
    extern __shared__ __align__(1024) char bytes[];
    auto &shared = *reinterpret_cast<typename T::memory *>(bytes);
    size_t first = static_cast<size_t>(blockIdx.x) * T::ROWS * 9;
    for (int i = threadIdx.x; i < T::ROWS * 9; i += T::THREADS)
        shared.sources[i] =
            first + i < static_cast<size_t>(job.rows) * 9 ? job.sources[first + i] : -1;
    if (threadIdx.x < T::STAGES) {
        barrier_init(address(&shared.filled[threadIdx.x]), FETCHERS + 1);
        barrier_init(address(&shared.emptied[threadIdx.x]), T::MULTIPLIERS / 32);
        publish_shared();
    }
    __syncthreads();
    await_inputs();

    int steps = 9 * job.inputs / STEP_CHANNELS;
    /* The shuffle tells the compiler that a warp does not diverge here. */
    if (__shfl_sync(~0u, threadIdx.x, 0) >= T::MULTIPLIERS)
        fetch<T>(job, shared, steps);
    else
        multiply<T>(shared, steps);
    __syncthreads();
    write_out<T>(job, shared);
}

struct variant {
    void (*kernel)(hopper_job);
    int rows, columns, threads, shared_bytes, step_nanoseconds;
};

template <typename T> static constexpr variant variant_of(int step_nanoseconds)
{
    return {convolve<T>,     T::ROWS, T::COLUMNS, T::THREADS, sizeof(typename T::memory),
            step_nanoseconds};
}

/* A layer has few rows, so the best shape is the one that leaves fewest multiprocessors idle.
 * The times are a block's, on an H100. */
static const variant VARIANTS[] = {
    variant_of<tiling<1, 64, 4>>(220),  variant_of<tiling<2, 64, 4>>(350),
    variant_of<tiling<1, 128, 4>>(265), variant_of<tiling<2, 128, 4>>(430),
    variant_of<tiling<3, 128, 4>>(630), variant_of<tiling<1, 256, 5>>(370),
};

bool cuda_hopper_takes(const stele_cuda *cuda, stele_filter_shape shape)
{
    return cuda->hopper && shape.type == STELE_BF16 && shape.inputs % STEP_CHANNELS == 0 &&
           shape.outputs % 64 == 0;
}

/* A step's weights are stored as shared memory wants them, so one bulk copy brings them. */
size_t cuda_hopper_place(stele_filter_shape shape, int output, int tap, int input)
{
    size_t step = input / STEP_CHANNELS * 9 + tap;
    int piece = swizzled(input % STEP_CHANNELS / GROUP, output);
    return (step * shape.outputs + output) * STEP_CHANNELS + piece * GROUP + input % GROUP;
}

/* Every variant adds in the same order, so the choice changes the time and not the result. */
static const variant &choose(int rows, int outputs, int multiprocessors)
{
    const variant *best = nullptr;
    int least = 0;
    for (const variant &v : VARIANTS) {
        if (outputs % v.columns) continue;
        int blocks = stele_ceil_div(rows, v.rows) * (outputs / v.columns);
        int cost = stele_ceil_div(blocks, multiprocessors) * v.step_nanoseconds;
        if (!best || cost < least) best = &v, least = cost;
    }
    return *best;
}

void cuda_convolve_hopper(stele_cuda *cuda, const stele_plan *plan, stele_tensor in,
                          const stele_sink *sink)
{
    int outputs = sink->out.channels;
    const variant &v = choose(plan->tiles, outputs, cuda->multiprocessors);
    hopper_job job = {static_cast<const bf16 *>(in.data),
                      static_cast<const bf16 *>(plan->filter->weights),
                      plan->sources,
                      plan->tiles,
                      in.channels,
                      *sink};
    cuda_ok(cuda, cudaFuncSetAttribute(v.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       v.shared_bytes));
    launch(cuda, v.kernel, dim3(blocks_for(plan->tiles, v.rows), outputs / v.columns), v.threads,
           v.shared_bytes, job);
}
