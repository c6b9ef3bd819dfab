/* The queue as workers use it. */
#ifndef STELE_SERVER_JOBS_CLAIMS_H
#define STELE_SERVER_JOBS_CLAIMS_H

#include "server/jobs/queue.h"

/* The right to finish a job. The queue renews its lease until it is dropped. It lapses when the
 * job is cancelled, deleted, overdue or claimed again, and the calls below then change nothing. */
typedef struct {
    char id[STELE_JOB_ID_SIZE];
    json_int_t fence;
} stele_claim;

typedef struct {
    unsigned kinds; /* 1 << stele_kind, for each that it takes. */
    bool has_gpu;
} stele_claimant;

bool stele_queue_has_waiting(stele_queue *queue, stele_claimant claimant);

/* Starts a job that the claimant meets the needs of: of the owner with the fewest running, then the
 * one served longest ago; of that owner's, the highest priority, then the oldest.
 * The caller owns *task, which is NULL if there is none:
 * {"kind", "options": {NAME: TEXT}, "backbone": NAME, "files": [{"role", "name", "hash"}]}. */
stele_status stele_queue_claim(stele_queue *queue, stele_claimant claimant, stele_claim *claim,
                               json_t **task, stele_error *err);

/* Every claim ends with this. If its job is still running, it waits again once the lease is out. */
void stele_claim_drop(stele_queue *queue, const stele_claim *claim);

/* False too where the database cannot say. */
bool stele_claim_has_lapsed(stele_queue *queue, const stele_claim *claim);

void stele_claim_progress(stele_queue *queue, const stele_claim *claim,
                          const stele_job_progress *progress);

stele_status stele_claim_succeed(stele_queue *queue, const stele_claim *claim,
                                 const stele_job_file *files, size_t count, bool needs_review,
                                 stele_error *err);

/* How much a failed attempt counts against its job, which fails at STELE_MAX_STRIKES. */
typedef enum {
    STELE_BLAMELESS = 0, /* The daemon stopped, or the disk or the store let it down. */
    STELE_SUSPECT = 1,   /* The worker was killed from outside, or a file could not be had. */
    STELE_CRASHED = 3,
    STELE_MAX_STRIKES = 9, /* Another attempt would end the same way. */
} stele_strikes;

/* Puts the job back in its place; from three strikes, at the end of its line; or fails it. */
stele_status stele_claim_fail(stele_queue *queue, const stele_claim *claim, stele_strikes strikes,
                              const stele_error *cause, stele_error *err);

#endif
