/* The fault run: real daemons and workers are killed at random moments while a client submits jobs.
 * Each accepted job must end with exactly one result, equal to an undisturbed run's. */
#ifndef STELE_TESTS_QUEUE_FAULTS_H
#define STELE_TESTS_QUEUE_FAULTS_H

#include <stdint.h>

typedef struct {
    uint64_t seed;
    int kills;
    int daemons; /* More than one share PostgreSQL and S3, which restart half way. */
    /* The client also deletes jobs that it has checked, so that the same blobs keep coming and
     * going. A kill in the middle of a deletion then holds up its blob for most of a minute. */
    bool deletes;
} fault_plan;

typedef struct {
    int daemon_kills, worker_kills, jobs, retried_jobs, deleted_jobs, failed_requests;
} fault_tally;

fault_tally run_faults(fault_plan wanted);

#endif
