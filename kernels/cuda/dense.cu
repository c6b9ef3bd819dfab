/* Dense convolution. cuDNN works on copies in the convolution's type, with their channels filled up
 * with zeros to what tensor cores need. */
#include <cuda_bf16.h>

#include "kernels/cuda/cuda.cuh"
#include "kernels/rowwise/curves.h"

constexpr int THREADS = 256, GOALS = STELE_FIND_FILTER + 1;
constexpr size_t ALIGNMENT = 256;

/* One of the three tensors. Its copy has `wide_rows` of `pitch`, of which the first are its own. */
struct staged {
    size_t rows, wide_rows;
    int channels, pitch;
    size_t offset; /* In the workspace. */
};

struct staging {
    staged tensors[GOALS]; /* By the goal that finds each. */
    const cudnn_plan *plan;
    size_t library_offset, size;
};

static staging stage(stele_cuda *cuda, const stele_dense *d)
{
    stele_dense wide = cudnn_widened(*d);
    size_t images = d->images, taps = d->kernel * d->kernel;
    size_t x_rows = images * d->height * d->width;
    size_t y_rows = images * stele_dense_side(d, d->height) * stele_dense_side(d, d->width);
    staging s = {};
    s.tensors[STELE_FIND_Y] = {y_rows, y_rows, d->outputs, wide.outputs, 0};
    s.tensors[STELE_FIND_X] = {x_rows, x_rows, d->inputs, wide.inputs, 0};
    s.tensors[STELE_FIND_FILTER] = {d->outputs * taps, wide.outputs * taps, d->inputs, wide.inputs,
                                    0};
    for (staged &t : s.tensors) {
        t.offset = s.library_offset;
        size_t bytes = t.wide_rows * t.pitch * stele_type_size(d->type);
        s.library_offset += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    if (cuda_open_cudnn(cuda)) s.plan = cudnn_plans_find(cuda->cudnn, &wide, &s.size);
    s.size += s.library_offset;
    return s;
}

static __global__ void copy_in(void *copy, stele_type type, const float *values, staged t)
{
    await_inputs();
    size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x, row = i / t.pitch;
    int c = i % t.pitch;
    if (row >= t.wide_rows) return;
    float value = row < t.rows && c < t.channels ? values[row * t.channels + c] : 0;
    if (type == STELE_BF16)
        static_cast<__nv_bfloat16 *>(copy)[i] = __float2bfloat16(value);
    else
        static_cast<float *>(copy)[i] = value;
}

static __global__ void copy_out(stele_target out, const void *copy, stele_type type, staged t,
                                const float *bias, stele_activation then)
{
    await_inputs();
    size_t row = stele_warp_number(), at = row * t.channels, from = row * t.pitch;
    if (row >= t.rows) return;
    const uint16_t *halves = static_cast<const uint16_t *>(copy);
    const float *floats = static_cast<const float *>(copy);
    STELE_PUT(out, at, c, t.channels,
              (type == STELE_BF16 ? stele_from_bf16(halves[from + c]) : floats[from + c]) +
                  (bias ? bias[c] : 0));
    stele_activate(out.values + at, out.values + at, t.channels, then);
}

void cuda_dense_plan(stele_backend *backend, size_t *workspace_size, const stele_dense *dense)
{
    *workspace_size = stage(as_cuda(backend), dense).size;
}

void cuda_dense(stele_backend *backend, const stele_dense *dense, const stele_dense_data *data)
{
    stele_cuda *cuda = as_cuda(backend);
    staging s = stage(cuda, dense);
    char *workspace = static_cast<char *>(data->workspace);
    float *values[GOALS] = {data->y, data->x, data->filter};
    void *copies[GOALS];
    for (int i = 0; i < GOALS; i++) {
        const staged &t = s.tensors[i];
        copies[i] = workspace + t.offset;
        if (i != dense->goal)
            launch(cuda, copy_in, blocks_for(t.wide_rows * t.pitch, THREADS), THREADS, 0, copies[i],
                   dense->type, values[i], t);
    }
    if (backend->fault) return;
    cudnn_plans_run(cuda->cudnn, s.plan, copies[STELE_FIND_X], copies[STELE_FIND_FILTER],
                    copies[STELE_FIND_Y], workspace + s.library_offset);
    const staged &found = s.tensors[dense->goal];
    launch(cuda, copy_out, blocks_for(found.rows, THREADS / STELE_WARP), THREADS, 0,
           stele_target{values[dense->goal], data->add}, copies[dense->goal], dense->type, found,
           data->bias, data->then);
}
