/* One task on one worker, from the daemon's side: its files, its watching and its outcome. */
#ifndef STELE_SERVER_WORKER_ATTEMPT_H
#define STELE_SERVER_WORKER_ATTEMPT_H

#include <stdatomic.h>

#include "server/jobs/claims.h"
#include "server/worker/pool.h"
#include "server/worker/process.h"

/* Borrows all of these. A worker that is unfit for another task has been ended on return. */
typedef struct {
    const stele_pool_settings *settings;
    stele_process *process;
    const atomic_bool *is_stopping;
} stele_attempt;

/* Runs a claimed job, records how it ended, and drops the claim. Returns false after trouble that
 * calls for a rest before the next job. */
bool stele_attempt_job(const stele_attempt *attempt, const stele_claim *claim, json_t *task);

void stele_attempt_errand(const stele_attempt *attempt, json_t *task, stele_errand_end *end,
                          void *context);

#endif
