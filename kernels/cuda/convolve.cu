/* Filters and plans: which kernel a convolution gets, and the rows that it reads and writes. */
#include <cstdlib>

#include "kernels/cuda/cuda.cuh"

extern "C" {
#include "kernels/colour.h"
}

constexpr int TILE_AREA = CUDNN_TILE_EDGE * CUDNN_TILE_EDGE;
constexpr int GATHERED_AREA = (CUDNN_TILE_EDGE + 2) * (CUDNN_TILE_EDGE + 2);

/* Uploads and frees `host`; null there counts as running out of memory. */
template <typename T> static T *adopt(stele_backend *backend, T *host, size_t count)
{
    void *memory = nullptr;
    if (stele_backend_has(backend, host)) cuda_allocate(backend, &memory, count * sizeof(T));
    cuda_upload(backend, memory, host, count * sizeof(T));
    free(host);
    return static_cast<T *>(memory);
}

/* For free(); null when memory ran out. */
static uint16_t *narrow_weights(stele_filter_shape shape, const float *weights, bool for_hopper)
{
    constexpr int TOGETHER = 8; /* Neighbouring inputs that stay so in either order. */
    int count = 9 * shape.inputs * shape.outputs;
    uint16_t *halves = static_cast<uint16_t *>(malloc(count * sizeof *halves));
    for (int i = 0; halves && i < count; i += TOGETHER) {
        int line = i / shape.inputs;
        size_t place =
            for_hopper ? cuda_hopper_place(shape, line / 9, line % 9, i % shape.inputs) : i;
        for (int k = 0; k < TOGETHER; k++)
            halves[place + k] = stele_to_bf16(weights[i + k]);
    }
    return halves;
}

static void *upload_weights(stele_backend *backend, stele_filter_shape shape, const float *weights)
{
    size_t count = 9 * static_cast<size_t>(shape.inputs) * shape.outputs;
    if (stele_is_colour_filter(shape))
        return adopt(backend, stele_colour_weights(shape, weights), count);
    if (shape.type == STELE_BF16)
        return adopt(backend,
                     narrow_weights(shape, weights, cuda_hopper_takes(as_cuda(backend), shape)),
                     count);
    void *memory = nullptr;
    cuda_allocate(backend, &memory, count * sizeof *weights);
    cuda_upload(backend, memory, weights, count * sizeof *weights);
    return memory;
}

void cuda_filter_open(stele_backend *backend, stele_filter **out, stele_filter_shape shape,
                      const float *weights)
{
    stele_filter *filter = static_cast<stele_filter *>(calloc(1, sizeof *filter));
    if (stele_backend_has(backend, filter))
        *filter = {shape, upload_weights(backend, shape, weights)};
    if (backend->fault)
        cuda_filter_close(backend, filter);
    else
        *out = filter;
}

void cuda_filter_close(stele_backend *backend, stele_filter *filter)
{
    if (filter) cuda_release(backend, filter->weights);
    free(filter);
}

static void plan_tiles(stele_cuda *cuda, stele_plan *plan, stele_layout from,
                       const stele_region *onto)
{
    stele_backend *backend = &cuda->base;
    stele_region *tiles = stele_region_shrink(onto, CUDNN_TILE_EDGE);
    if (stele_backend_has(backend, tiles)) {
        plan->tiles = static_cast<int>(tiles->area);
        plan->sources = adopt(backend, stele_index_tiles(from, tiles, CUDNN_TILE_EDGE, 1),
                              tiles->area * GATHERED_AREA);
        plan->targets =
            adopt(backend, stele_index_tiles({onto, nullptr}, tiles, CUDNN_TILE_EDGE, 0),
                  tiles->area * TILE_AREA);
    }
    stele_region_free(tiles);
    if (!cuda_open_cudnn(cuda)) return;

    stele_filter_shape shape = plan->filter->shape;
    size_t workspace = 0;
    plan->batch = cudnn_batch(shape, plan->tiles);
    stele_dense batch = cudnn_tiles(shape, plan->batch);
    plan->library = cudnn_plans_find(cuda->cudnn, &batch, &workspace);
    size_t each = plan->batch * stele_type_size(shape.type);
    cuda_allocate(backend, &plan->gathered, each * GATHERED_AREA * shape.inputs);
    cuda_allocate(backend, &plan->convolved, each * TILE_AREA * shape.outputs);
    cuda_allocate(backend, &plan->workspace, workspace);
}

/* A batch's spare tiles hold leftovers, but tiles do not mix and their results go nowhere. */
void cuda_convolve_cudnn(stele_cuda *cuda, const stele_plan *plan, stele_tensor in,
                         const stele_sink *sink)
{
    stele_sink gathered = {};
    stele_mix gather = {}, scatter = {};
    gather.in = gathered.out = in;
    scatter.in = sink->out;
    gathered.out.data = plan->gathered;
    scatter.in.data = plan->convolved;
    gather.width = scatter.width = 1;
    gather.scale = scatter.scale = 1;
    for (int first = 0; first < plan->tiles && !cuda->base.fault; first += plan->batch) {
        int count = stele_min(plan->batch, plan->tiles - first);
        gather.rows = count * GATHERED_AREA;
        gather.sources = plan->sources + static_cast<size_t>(first) * GATHERED_AREA;
        scatter.rows = count * TILE_AREA;
        scatter.targets = plan->targets + static_cast<size_t>(first) * TILE_AREA;
        cuda_mix(&cuda->base, &gather, &gathered);
        cudnn_plans_run(cuda->cudnn, plan->library, plan->gathered, plan->filter->weights,
                        plan->convolved, plan->workspace);
        cuda_mix(&cuda->base, &scatter, sink);
    }
}

void cuda_plan_open(stele_backend *backend, stele_plan **out, stele_filter *filter,
                    stele_layout from, const stele_region *onto)
{
    stele_cuda *cuda = as_cuda(backend);
    stele_plan *plan = static_cast<stele_plan *>(calloc(1, sizeof *plan));
    if (stele_backend_has(backend, plan)) {
        plan->filter = filter;
        plan->run = stele_is_colour_filter(filter->shape)    ? cuda_convolve_colour
                    : cuda_hopper_takes(cuda, filter->shape) ? cuda_convolve_hopper
                                                             : cuda_convolve_cudnn;
        if (plan->run == cuda_convolve_cudnn) {
            plan_tiles(cuda, plan, from, onto);
        } else {
            plan->tiles = static_cast<int>(onto->area);
            plan->sources = adopt(backend, stele_index_tiles(from, onto, 1, 1), onto->area * 9);
        }
    }
    if (backend->fault)
        cuda_plan_close(backend, plan);
    else
        *out = plan;
}

void cuda_plan_close(stele_backend *backend, stele_plan *plan)
{
    if (!plan) return;
    void *memories[] = {plan->sources, plan->targets, plan->gathered, plan->convolved,
                        plan->workspace};
    for (void *memory : memories)
        cuda_release(backend, memory);
    free(plan);
}

void cuda_convolve(stele_backend *backend, const stele_plan *plan, stele_tensor in,
                   const stele_sink *sink)
{
    plan->run(as_cuda(backend), plan, in, sink);
}
