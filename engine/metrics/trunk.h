/* LPIPS's two networks, as stages on the CPU's back end, whose memory is the host's. */
#ifndef STELE_ENGINE_METRICS_TRUNK_H
#define STELE_ENGINE_METRICS_TRUNK_H

#include "engine/metrics/scores.h"
#include "engine/nn/arena.h"

enum { STELE_MOST_STAGES = 18 }; /* VGG16's input, 13 convolutions and 4 poolings. */

/* A convolution with its ReLU; or, with no filter, a maximum. */
typedef struct {
    int kernel, stride, pad;
    int channels;
    stele_type type;
    stele_filter *filter; /* Always 3 x 3: see stele_stage_fold. */
    float *bias;
    float *head; /* A tap's weight for each channel; else NULL. */
} stele_trunk_stage;

typedef struct stele_trunk {
    stele_backend *backend;
    stele_trunk_stage stages[STELE_MOST_STAGES]; /* The first is the input. */
    int count;
    stele_weights_used weights[2]; /* The network's, and its heads'. */
} stele_trunk;

/* STELE_ERR_MODEL says which weights are missing or broken. Borrows the back end. On success the
 * caller owns *out; on failure it is NULL. */
stele_status stele_trunk_open(stele_trunk **out, stele_lpips_network network,
                              stele_backend *backend, stele_type type, stele_error *err);

/* Accepts NULL. */
void stele_trunk_close(stele_trunk *trunk);

/* A larger filter is a 3 x 3 one over more channels, so that AlexNet runs on the kernels that were
 * tuned for VGG. A folded position p holds `side` by `side` inputs, `spacing` apart, from
 * (p + 1) * stride - pad on. */
typedef struct {
    int side, spacing;
} stele_fold;

static inline stele_fold stele_stage_fold(const stele_trunk_stage *stage)
{
    return (stele_fold){(stage->kernel + 2) / 3, stage->stride > 1 ? 1 : 3};
}

/* One stage for some pictures alike. in[i] holds the positions `from`, and out[i] gets those of
 * `onto`. A position that `from` lacks counts as zero. Faults stick to the back end. */
void stele_stage_run(const stele_trunk_stage *stage, stele_backend *backend, int pictures,
                     const stele_tensor *in, const stele_region *from, const stele_tensor *out,
                     const stele_region *onto);

#endif
