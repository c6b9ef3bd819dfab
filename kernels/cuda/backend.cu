/* The CUDA back end's table, its memory, and the module's two entry points. */
#include <cstdio>
#include <cstdlib>

#include "kernels/cuda/cuda.cuh"

extern "C" {
#include "kernels/module.h"
}

/* What cuBLAS asks for on Hopper. With its own, it never allocates during a capture. */
constexpr size_t BLAS_WORKSPACE = 32 << 20;

/* Freed memory up to this stays with the process, so that the next job need not map it again. */
constexpr uint64_t KEPT_MEMORY = 2ull << 30;

bool cuda_ok(stele_cuda *cuda, cudaError_t error)
{
    if (error == cudaSuccess) return true;
    (void)cudaGetLastError(); /* Or a later launch would report it again. */
    stele_fault fault =
        error == cudaErrorMemoryAllocation ? STELE_FAULT_MEMORY : STELE_FAULT_DEVICE;
    stele_backend_fail(&cuda->base, fault, "CUDA", cudaGetErrorString(error));
    return false;
}

bool cuda_ok(stele_cuda *cuda, cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_SUCCESS) return true;
    stele_backend_fail(&cuda->base, STELE_FAULT_DEVICE, "cuBLAS", cublasGetStatusString(status));
    return false;
}

bool cuda_open_cudnn(stele_cuda *cuda)
{
    if (!cuda->cudnn && !cuda->base.fault)
        cuda->cudnn = cudnn_plans_open(&cuda->base, cuda->main.stream);
    return !cuda->base.fault;
}

void cuda_allocate(stele_backend *backend, void **out, size_t bytes)
{
    stele_cuda *cuda = as_cuda(backend);
    void *memory;
    if (CUDA_TRY(cuda, cudaMallocAsync(&memory, bytes ? bytes : 1, cuda->main.stream)))
        *out = memory;
}

void cuda_release(stele_backend *backend, void *memory)
{
    if (memory) (void)cudaFreeAsync(memory, as_cuda(backend)->main.stream);
}

/* Kernels use pinned host memory in place, which for a few numbers is quicker than a copy. */
static void allocate_shared(stele_backend *backend, void **out, size_t bytes)
{
    void *memory;
    if (CUDA_TRY(as_cuda(backend), cudaHostAlloc(&memory, bytes, cudaHostAllocMapped)))
        *out = memory;
}

static void release_shared(stele_backend *, void *memory)
{
    if (memory) (void)cudaFreeHost(memory);
}

static void clear(stele_backend *backend, void *memory, size_t bytes)
{
    stele_cuda *cuda = as_cuda(backend);
    (void)CUDA_TRY(cuda, cudaMemsetAsync(memory, 0, bytes, cuda->main.stream));
}

/* From pageable memory, the call returns once the bytes are staged. */
void cuda_upload(stele_backend *backend, void *memory, const void *host, size_t bytes)
{
    stele_cuda *cuda = as_cuda(backend);
    (void)CUDA_TRY(cuda,
                   cudaMemcpyAsync(memory, host, bytes, cudaMemcpyHostToDevice, cuda->main.stream));
}

static void download(stele_backend *backend, void *host, const void *memory, size_t bytes)
{
    stele_cuda *cuda = as_cuda(backend);
    (void)CUDA_TRY(cuda,
                   cudaMemcpyAsync(host, memory, bytes, cudaMemcpyDeviceToHost, cuda->main.stream));
    (void)CUDA_TRY(cuda, cudaStreamSynchronize(cuda->main.stream));
}

static void open_lane(stele_cuda *cuda, cuda_lane *lane)
{
    (void)(CUDA_TRY(cuda, cudaStreamCreateWithFlags(&lane->stream, cudaStreamNonBlocking)) &&
           CUDA_TRY(cuda, cudaEventCreateWithFlags(&lane->reached, cudaEventDisableTiming)) &&
           CUDA_TRY(cuda, cudaMalloc(&lane->workspace, BLAS_WORKSPACE)) &&
           CUDA_TRY(cuda, cublasCreate(&lane->blas)) &&
           CUDA_TRY(cuda, cublasSetStream(lane->blas, lane->stream)) &&
           CUDA_TRY(cuda, cublasSetWorkspace(lane->blas, lane->workspace, BLAS_WORKSPACE)));
}

static void close_lane(const cuda_lane *lane)
{
    if (lane->blas) (void)cublasDestroy(lane->blas);
    if (lane->workspace) (void)cudaFree(lane->workspace);
    if (lane->reached) (void)cudaEventDestroy(lane->reached);
    if (lane->stream) (void)cudaStreamDestroy(lane->stream);
}

static void close_cuda(stele_backend *backend)
{
    stele_cuda *cuda = as_cuda(backend);
    cudnn_plans_close(cuda->cudnn);
    close_lane(&cuda->side);
    close_lane(&cuda->main);
    free(cuda);
}

static const stele_backend_ops ops = {
    .allocate = cuda_allocate,
    .allocate_shared = allocate_shared,
    .filter_open = cuda_filter_open,
    .plan_open = cuda_plan_open,
    .release = cuda_release,
    .release_shared = release_shared,
    .filter_close = cuda_filter_close,
    .plan_close = cuda_plan_close,
    .recording_close = cuda_recording_close,
    .close = close_cuda,
    .clear = clear,
    .upload = cuda_upload,
    .download = download,
    .convolve = cuda_convolve,
    .mix = cuda_mix,
    .gram = cuda_gram,
    .multiply = cuda_multiply,
    .match = cuda_match,
    .search_step = cuda_search_step,
    .search_measure = cuda_search_measure,
    .dense_plan = cuda_dense_plan,
    .dense = cuda_dense,
    .rowwise = cuda_rowwise,
    .lane = cuda_lane_switch,
    .repeat = cuda_repeat,
};

static void describe(stele_cuda *cuda, const cudaDeviceProp &gpu)
{
    stele_device *device = &cuda->base.device;
    device->kind = "cuda";
    device->fastest = gpu.major >= 8 ? STELE_BF16 : STELE_F32;
    snprintf(device->model, sizeof device->model, "%.127s", gpu.name);
    size_t cudnn = cudnnGetVersion();
    snprintf(device->libraries, sizeof device->libraries, "CUDA %d.%d, cuDNN %zu.%zu",
             CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10, cudnn / 10000, cudnn % 10000 / 100);
    cuda->multiprocessors = gpu.multiProcessorCount;
    /* The variable lets an H100 test the path that other GPUs take. */
    cuda->hopper = gpu.major == 9 && gpu.minor == 0 && !getenv("STELE_CUDNN_ONLY");
}

static stele_backend *open_cuda(int index, char reason[STELE_REASON_SIZE])
{
    stele_cuda *cuda = static_cast<stele_cuda *>(calloc(1, sizeof *cuda));
    if (!cuda) {
        snprintf(reason, STELE_REASON_SIZE, "out of memory");
        return nullptr;
    }
    cuda->base.ops = &ops;
    cuda->base.part_positions = 16; /* A warp takes them in turn, waiting for memory each time. */
    cuda->lane = &cuda->main;
    cudaDeviceProp gpu;
    cudaMemPool_t pool;
    uint64_t kept = KEPT_MEMORY;
    if (CUDA_TRY(cuda, cudaSetDevice(index)) &&
        CUDA_TRY(cuda, cudaGetDeviceProperties(&gpu, index)) &&
        CUDA_TRY(cuda, cudaDeviceGetDefaultMemPool(&pool, index)) &&
        CUDA_TRY(cuda, cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept)))
        describe(cuda, gpu);
    open_lane(cuda, &cuda->main);
    open_lane(cuda, &cuda->side);
    if (!cuda->base.fault) return &cuda->base;
    snprintf(reason, STELE_REASON_SIZE, "%s", cuda->base.reason);
    close_cuda(&cuda->base);
    return nullptr;
}

static int count_gpus(char reason[STELE_REASON_SIZE])
{
    int count = 0, driver = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (error == cudaSuccess && count > 0) return count;
    /* Without any driver, CUDA's own message says that the driver is too old. */
    (void)cudaDriverGetVersion(&driver);
    snprintf(reason, STELE_REASON_SIZE, "%s",
             driver ? cudaGetErrorString(error ? error : cudaErrorNoDevice)
                    : "no NVIDIA driver is installed");
    return 0;
}

extern "C" __attribute__((visibility("default")))
const stele_module stele_cuda_module = {count_gpus, open_cuda};
