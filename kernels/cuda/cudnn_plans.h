/* cuDNN's convolutions, through its backend API. Failures become the back end's
 * fault. Engines are taken by rank and never by timing, so that results repeat. */
#ifndef STELE_KERNELS_CUDA_CUDNN_PLANS_H
#define STELE_KERNELS_CUDA_CUDNN_PLANS_H

#include <cudnn.h>

#include "kernels/backend.h"

/* A tile goes in as NHWC with a halo of 1, and comes out without it. */
enum { CUDNN_TILE_EDGE = 4 };

typedef struct cudnn_plans cudnn_plans;
typedef struct cudnn_plan cudnn_plan;

/* NULL after a fault. */
cudnn_plans *cudnn_plans_open(stele_backend *backend, cudaStream_t stream);

/* For a GPU described in cuDNN's JSON. These plans need no GPU, and cannot be run. */
cudnn_plans *cudnn_plans_open_offline(stele_backend *backend, const char *profile);

/* Accepts NULL. */
void cudnn_plans_close(cudnn_plans *plans);

/* How many tiles to take at a time. It has few values, which bounds the number of plans. */
int cudnn_batch(stele_filter_shape shape, int tiles);

stele_dense cudnn_tiles(stele_filter_shape shape, int batch);

/* With as many channels as tensor cores need. */
stele_dense cudnn_widened(stele_dense dense);

/* Owned by `plans`, which keeps the last few thousand: far more than one job uses. NULL after a
 * fault. */
const cudnn_plan *cudnn_plans_find(cudnn_plans *plans, const stele_dense *dense,
                                   size_t *workspace_size);

/* All three tensors have the plan's type. */
void cudnn_plans_run(cudnn_plans *plans, const cudnn_plan *plan, void *x, void *filter, void *y,
                     void *workspace);

#endif
