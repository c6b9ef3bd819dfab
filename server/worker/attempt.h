/* One try at one job, from the daemon's side: its claim, its staging folder and its outcome. */
#ifndef STELE_SERVER_WORKER_ATTEMPT_H
#define STELE_SERVER_WORKER_ATTEMPT_H

#include "server/jobs/queue.h"

typedef struct {
    stele_queue *queue;
    const stele_folder *folder;
    stele_kind kind; /* Of the jobs that it claims. */
    stele_claim claim;
    char *staging;          /* NULL between attempts. */
    stele_error unrecorded; /* The last attempt's failure, while the queue cannot be written. */
    bool is_stuck;          /* The queue cannot be written, and the log has said so. */
} stele_attempt;

/* Claims the next job. Returns the task to send, which the caller owns, or NULL for none. */
json_t *stele_attempt_begin(stele_attempt *attempt);

/* `progress` and `done` are the bodies of the worker's messages. */
void stele_attempt_progress(const stele_attempt *attempt, json_t *progress);

/* Each of these ends the attempt. An abandoned job runs again after the next start. */
void stele_attempt_succeed(stele_attempt *attempt, json_t *done);
void stele_attempt_fail(stele_attempt *attempt, const stele_error *cause);
void stele_attempt_abandon(stele_attempt *attempt);

#endif
