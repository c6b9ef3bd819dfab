/* What the CUDA back end's files share. No sum uses atomics, so a result repeats to the bit. */
#ifndef STELE_KERNELS_CUDA_CUDA_CUH
#define STELE_KERNELS_CUDA_CUDA_CUH

#include <cublas_v2.h>
#include <cuda_runtime.h>

extern "C" {
#include "kernels/backend.h"
#include "kernels/cuda/cudnn_plans.h"
#include "kernels/element.h"
#include "kernels/integers.h"
}

/* Two lanes: a stream with a cuBLAS handle and workspace of its own. */
struct cuda_lane {
    cudaStream_t stream;
    cudaEvent_t reached;
    cublasHandle_t blas;
    void *workspace;
};

struct stele_cuda {
    stele_backend base;
    int multiprocessors;
    bool hopper; /* Whether hopper.cu may run, and a kernel start while the one before it ends. */
    cuda_lane main, side, *lane;
    bool side_is_busy;
    cudnn_plans *cudnn; /* Opened on first use. */
};

struct stele_filter {
    stele_filter_shape shape;
    void *weights; /* In the order that its kernel wants. */
};

struct stele_plan {
    const stele_filter *filter;
    void (*run)(stele_cuda *, const stele_plan *, stele_tensor in, const stele_sink *);
    int tiles;
    int *sources;
    /* The rest is for cuDNN, which takes a batch of gathered tiles at a time. */
    int batch, *targets;
    const cudnn_plan *library;
    void *gathered, *convolved, *workspace;
};

static inline stele_cuda *as_cuda(stele_backend *backend)
{
    return reinterpret_cast<stele_cuda *>(backend);
}

/* Makes an error the back end's fault. */
bool cuda_ok(stele_cuda *cuda, cudaError_t error);
bool cuda_ok(stele_cuda *cuda, cublasStatus_t status);

/* Skips the call once a fault has stuck. */
#define CUDA_TRY(cuda, call) (!(cuda)->base.fault && cuda_ok(cuda, call))

/* Every kernel launched here must call await_inputs() before it touches another's output. */
template <typename... Parameters, typename... Arguments>
static void launch(stele_cuda *cuda, void (*kernel)(Parameters...), dim3 grid, int threads,
                   size_t shared_bytes, Arguments... arguments)
{
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {grid,   dim3(threads),         shared_bytes, cuda->lane->stream,
                                 &early, cuda->hopper ? 1u : 0u};
    (void)CUDA_TRY(cuda, cudaLaunchKernelEx(&config, kernel, arguments...));
}

/* Waits for the kernel before, and lets the next begin its own preamble. */
static inline __device__ void await_inputs()
{
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
#endif
}

static inline unsigned blocks_for(size_t items, int threads)
{
    return static_cast<unsigned>((items + threads - 1) / threads);
}

/* On first use. false after a fault. */
bool cuda_open_cudnn(stele_cuda *cuda);

/* The three convolutions. */
void cuda_convolve_colour(stele_cuda *, const stele_plan *, stele_tensor, const stele_sink *);
void cuda_convolve_hopper(stele_cuda *, const stele_plan *, stele_tensor, const stele_sink *);
void cuda_convolve_cudnn(stele_cuda *, const stele_plan *, stele_tensor, const stele_sink *);

/* Whether a filter is for hopper.cu, and if so where that wants each weight. */
bool cuda_hopper_takes(const stele_cuda *cuda, stele_filter_shape shape);
size_t cuda_hopper_place(stele_filter_shape shape, int output, int tap, int input);

/* The table's entries of the same names. */
void cuda_allocate(stele_backend *, void **, size_t);
void cuda_release(stele_backend *, void *);
void cuda_upload(stele_backend *, void *, const void *, size_t);
void cuda_filter_open(stele_backend *, stele_filter **, stele_filter_shape, const float *);
void cuda_filter_close(stele_backend *, stele_filter *);
void cuda_plan_open(stele_backend *, stele_plan **, stele_filter *, stele_layout,
                    const stele_region *);
void cuda_plan_close(stele_backend *, stele_plan *);
void cuda_convolve(stele_backend *, const stele_plan *, stele_tensor, const stele_sink *);
void cuda_mix(stele_backend *, const stele_mix *, const stele_sink *);
void cuda_gram(stele_backend *, float *, stele_tensor, stele_tensor, float, bool);
void cuda_multiply(stele_backend *, stele_tensor, stele_tensor, stele_tensor);
void cuda_match(stele_backend *, const stele_match *);
void cuda_search_step(stele_backend *, const stele_search *);
void cuda_search_measure(stele_backend *, const stele_search *);
void cuda_dense_plan(stele_backend *, size_t *, const stele_dense *);
void cuda_dense(stele_backend *, const stele_dense *, const stele_dense_data *);
void cuda_rowwise(stele_backend *, stele_row_operation, int, const void *);
void cuda_lane_switch(stele_backend *, stele_device_lane);
void cuda_repeat(stele_backend *, stele_recording **, void (*)(void *), void *);
void cuda_recording_close(stele_backend *, stele_recording *);

#endif
