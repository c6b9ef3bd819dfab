/* A worker's own side: the process that decodes pictures and computes.
 *
 * It speaks JSON objects with the daemon over STELE_WORKER_FD. The daemon sends them back to back:
 *
 *     a task from stele_queue_claim, or an errand's, plus the folders "blobs" and "staging"
 *     {"cancel": true}
 *
 * and the worker sends one on each line:
 *
 *     {"ready": DEVICE}, once; an unfit worker says why on standard error instead, and exits
 *     {"progress": {"stage", "done", "total"}}
 *     {"done": {"needs_review", "files": [{"role", "media_type"}]}}; or {"error"}
 *
 * Each input lies in "blobs" under its hash, and each output in "staging" under its role's name. */
#ifndef STELE_SERVER_WORKER_WORKER_H
#define STELE_SERVER_WORKER_WORKER_H

#include <jansson.h>

#include "engine/engine.h"
#include "engine/watch.h"

enum { STELE_WORKER_FD = 3 };

/* Within a worker's folder. */
#define STELE_WORKER_INPUTS "in"
#define STELE_WORKER_OUTPUTS "out"
#define STELE_WORKER_TEMPORARY "tmp"

/* Takes tasks until the daemon goes. gpu is a GPU's index, or -1 for the CPU. */
stele_status stele_worker_serve(int gpu, const char *folder, stele_error *err);

/* On success the caller owns *done, the body of the message of that name. */
stele_status stele_task_run(json_t **done, stele_engine *engine, json_t *task,
                            const stele_watch *watch, stele_error *err);

#endif
