/* Order of work: the two lanes, and CUDA graphs that replay a whole step with one launch. */
#include <cstdlib>

#include "kernels/cuda/cuda.cuh"

struct stele_recording {
    cudaGraphExec_t graph; /* Null until the second run. */
};

static void follow(stele_cuda *cuda, const cuda_lane &later, const cuda_lane &earlier)
{
    (void)(CUDA_TRY(cuda, cudaEventRecord(earlier.reached, earlier.stream)) &&
           CUDA_TRY(cuda, cudaStreamWaitEvent(later.stream, earlier.reached)));
}

void cuda_lane_switch(stele_backend *backend, stele_device_lane next)
{
    stele_cuda *cuda = as_cuda(backend);
    cuda->lane = next == STELE_LANE_SIDE ? &cuda->side : &cuda->main;
    if (next == STELE_LANE_SIDE) follow(cuda, cuda->side, cuda->main);
    if (next == STELE_LANE_JOIN && cuda->side_is_busy) follow(cuda, cuda->main, cuda->side);
    if (next != STELE_LANE_MAIN) cuda->side_is_busy = next == STELE_LANE_SIDE;
}

static void record(stele_cuda *cuda, stele_recording *recording, void (*work)(void *),
                   void *context)
{
    if (!CUDA_TRY(cuda,
                  cudaStreamBeginCapture(cuda->main.stream, cudaStreamCaptureModeThreadLocal)))
        return;
    work(context);
    cudaGraph_t graph = nullptr;
    cuda_ok(cuda, cudaStreamEndCapture(cuda->main.stream, &graph));
    (void)CUDA_TRY(cuda, cudaGraphInstantiate(&recording->graph, graph));
    if (graph) (void)cudaGraphDestroy(graph);
}

void cuda_repeat(stele_backend *backend, stele_recording **recording, void (*work)(void *),
                 void *context)
{
    stele_cuda *cuda = as_cuda(backend);
    if (!*recording) {
        /* The libraries load their kernels on first use, which a capture would forbid. */
        *recording = static_cast<stele_recording *>(calloc(1, sizeof **recording));
        if (stele_backend_has(backend, *recording)) work(context);
    } else {
        if (!(*recording)->graph) record(cuda, *recording, work, context);
        (void)CUDA_TRY(cuda, cudaGraphLaunch((*recording)->graph, cuda->main.stream));
    }
    (void)CUDA_TRY(cuda, cudaStreamSynchronize(cuda->main.stream));
    if (!backend->fault) return;
    /* The fault may have skipped a join, and memory is about to be released. */
    (void)cudaDeviceSynchronize();
    cuda->lane = &cuda->main;
    cuda->side_is_busy = false;
}

void cuda_recording_close(stele_backend *, stele_recording *recording)
{
    if (recording && recording->graph) (void)cudaGraphExecDestroy(recording->graph);
    free(recording);
}
