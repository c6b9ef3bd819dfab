/* One tap's weighted sum of f transpose(f), gathered from a sweep. */
#ifndef STELE_ENGINE_MESA_TALLY_H
#define STELE_ENGINE_MESA_TALLY_H

#include "engine/vgg/sweep.h"

typedef struct {
    int layer, scale, channels;
    /* The pixels whose share of a position is its weight; NULL where every weight is 1. */
    const stele_region *over;
    stele_region *positions; /* Those still to be summed. At first, all that have weight. */
    double total_weight;
    float *sum; /* On the device, and already over total_weight. */
} stele_tally;

/* Borrows `over`. The caller frees `positions`, which is NULL only after a fault. */
stele_tally stele_tally_open(const stele_vgg *vgg, int tap, stele_box picture,
                             const stele_region *over, stele_arena *arena);

/* The weights of `part` on the device, or NULL if they are all 1. */
const float *stele_tally_weights(const stele_tally *tally, const stele_region *part,
                                 stele_arena *arena);

/* Ignores a window of another layer. */
void stele_tally_add(const stele_tally *tally, const stele_window *window);

/* The sum on the host, for free(). Only a fault makes it NULL or unset. */
float *stele_tally_download(const stele_tally *tally, stele_backend *backend);

static inline size_t stele_tally_cells(const stele_tally *tally)
{
    return (size_t)tally->channels * (size_t)tally->channels;
}

#endif
