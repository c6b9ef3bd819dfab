/* The daemon's workers, in three lanes so that none waits for a slower kind of work: restorations,
 * short jobs, and errands. Any thread may call, except to stop and free. */
#ifndef STELE_SERVER_WORKER_POOL_H
#define STELE_SERVER_WORKER_POOL_H

#include "server/jobs/queue.h"

typedef struct stele_pool stele_pool;

/* The pool borrows all of these. */
typedef struct {
    stele_queue *queue;
    const stele_folder *folder;
    const char *program; /* The path of `stele`. */
    int gpus;
    int workers;    /* Dealt out among the GPUs. 0 means one for each GPU, or one for the CPU. */
    int64_t memory; /* The bytes that one worker may hold. */
    bool takes_no_jobs; /* It runs only errands. */
} stele_pool_settings;

/* The caller owns the result. If no GPU's worker can start, CPU workers take their place. */
stele_pool *stele_pool_start(stele_pool_settings settings);

/* Fills in what the job's worker must have. Refuses what this daemon could not run, unless
 * others share its queue; and everything, once it is draining. */
stele_status stele_pool_choose_needs(const stele_pool *pool, const stele_options *options,
                                     stele_new_job *new_job, stele_error *err);

/* Says why not, unless jobs can be accepted now and this daemon's workers are up. */
stele_status stele_pool_check_ready(const stele_pool *pool, stele_error *err);

/* The end of an errand. On success `done` is the body of the worker's message, and its files lie in
 * `folder` until this returns: open them, or rename them within the data folder. Else `failure` is
 * set. It is called exactly once, on a thread of the pool's. */
typedef void stele_errand_end(void *context, json_t *done, const char *folder,
                              const stele_error *failure);

/* Runs a passing task, such as cutting a tile: no row is written, and nothing is retried. Takes
 * `task`, which is as worker.h describes. One worker runs them all, and its TMPDIR lasts as long as
 * it does. Where this fails, because too many wait or the pool has stopped, `end` is not called. */
stele_status stele_pool_run_errand(stele_pool *pool, json_t *task, stele_errand_end *end,
                                   void *context, stele_error *err);

/* Takes no more jobs. */
void stele_pool_drain(stele_pool *pool);

/* How many jobs this daemon is running. */
int stele_pool_running(const stele_pool *pool);

/* Kills the workers, puts their jobs back in the queue, and ends every errand. */
void stele_pool_stop(stele_pool *pool);

/* Accepts NULL. */
void stele_pool_free(stele_pool *pool);

#endif
