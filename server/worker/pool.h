/* The daemon's workers: starting, feeding, cancelling and replacing them. */
#ifndef STELE_SERVER_WORKER_POOL_H
#define STELE_SERVER_WORKER_POOL_H

#include <uv.h>

#include "server/jobs/queue.h"

typedef struct stele_pool stele_pool;

/* The pool borrows all of these. */
typedef struct {
    uv_loop_t *loop;
    stele_queue *queue;
    const stele_folder *folder;
    const char *program; /* The path of `stele`. */
    int gpus;
    int workers; /* Dealt out among the GPUs. 0 means one for each GPU, or one for the CPU. */
} stele_pool_settings;

/* The caller owns the result. If no GPU's worker can start, CPU workers take their place.
 * Alignments have a worker of their own, started for the first, and so never wait for a
 * restoration. */
stele_pool *stele_pool_start(stele_pool_settings settings);

/* Gives jobs to idle workers, and stops those whose job is no longer wanted. Call it whenever the
 * queue has changed. */
void stele_pool_review(stele_pool *pool);

/* Any thread may ask these two. */
bool stele_pool_is_ready(const stele_pool *pool);
bool stele_pool_has_gpu(const stele_pool *pool);

/* Kills the workers, and leaves their jobs for the next start. Let the loop run out afterwards,
 * and then free the pool. */
void stele_pool_stop(stele_pool *pool);
void stele_pool_free(stele_pool *pool);

#endif
