/* A job as clients see it. */
#ifndef STELE_API_JOB_H
#define STELE_API_JOB_H

#include <jansson.h>
#include <stdint.h>

#include "engine/error.h"

enum { STELE_JOB_ID_SIZE = 37 }; /* A UUID and its terminator. */

typedef enum {
    STELE_JOB_ACCEPTED,
    STELE_JOB_RUNNING,
    STELE_JOB_SUCCESSFUL,
    STELE_JOB_FAILED,
    STELE_JOB_DISMISSED,
} stele_job_status;

/* In the order of stele_job_status, ending in NULL. */
extern const char *const stele_job_status_names[];

typedef struct {
    char stage[32]; /* Empty until the worker has said. */
    int done, total;
} stele_job_progress;

typedef struct {
    /* Microseconds since 1970; 0 for none. */
    int64_t created, started, finished, expires, deadline;
    char id[STELE_JOB_ID_SIZE], kind[16], backbone[16];
    bool needs_review;
    stele_job_status status;
    stele_job_progress progress;
    int priority, attempts;
    stele_error error; /* Of a failed job. */
} stele_job;

static inline bool stele_job_is_finished(const stele_job *job)
{
    return job->status != STELE_JOB_ACCEPTED && job->status != STELE_JOB_RUNNING;
}

/* The caller owns the result. */
json_t *stele_job_json(const stele_job *job);

#endif
