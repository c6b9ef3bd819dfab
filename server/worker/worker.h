/* A worker's own side: the process that decodes pictures and computes.
 *
 * It speaks JSON objects with the daemon over STELE_WORKER_FD. The daemon sends them back to back:
 *
 *     a task from stele_queue_claim, plus "blobs" and "staging", two folders
 *     {"cancel": true}
 *
 * and the worker sends one on each line:
 *
 *     {"ready": DEVICE}, once; an unfit worker says why on standard error instead, and exits
 *     {"progress": {"stage", "done", "total"}}
 *     {"done": {"needs_review", "files": [{"role", "media_type", "hash"}]}}; or {"error"}
 *
 * Each output lies, sealed, in the staging folder under its role's name. */
#ifndef STELE_SERVER_WORKER_WORKER_H
#define STELE_SERVER_WORKER_WORKER_H

#include <jansson.h>

#include "engine/engine.h"
#include "engine/watch.h"

enum { STELE_WORKER_FD = 3 };

/* Takes tasks until the daemon goes. gpu is a GPU's index, or -1 for the CPU. */
stele_status stele_worker_serve(int gpu, stele_error *err);

/* On success the caller owns *done, the body of the message of that name. */
stele_status stele_task_run(json_t **done, stele_engine *engine, json_t *task,
                            const stele_watch *watch, stele_error *err);

#endif
