/* The durable queue, and the only place where a job changes state:
 *
 *     accepted ⇄ running → successful, failed        either of the first two → dismissed
 *
 * A change is on disk when its call returns. Any thread may call. An unknown id gives
 * STELE_ERR_ABSENT. */
#ifndef STELE_SERVER_JOBS_QUEUE_H
#define STELE_SERVER_JOBS_QUEUE_H

#include "api/job.h"
#include "engine/request.h"
#include "server/jobs/folder.h"

enum { STELE_MAX_CRASHES = 3, STELE_MEDIA_TYPE_SIZE = 64 };

typedef struct stele_queue stele_queue;

/* Called after a job is added, ends or goes, on the thread that did it. It must not block. */
typedef struct {
    void (*changed)(void *context);
    void *context;
} stele_queue_listener;

/* Jobs that an earlier daemon left running go back in the queue. Borrows folder.
 * On success the caller owns *out; on failure it is NULL. */
stele_status stele_queue_open(stele_queue **out, const stele_folder *folder,
                              stele_queue_listener listener, stele_error *err);

/* Accepts NULL. */
void stele_queue_close(stele_queue *queue);

/* A sealed file in staging, which the queue moves away. name and media_type may be NULL. */
typedef struct {
    const char *role, *name, *media_type, *path;
    char hash[STELE_HASH_SIZE];
} stele_job_file;

typedef struct {
    const json_t *options;
    const char *device, *backbone; /* backbone is NULL for a job that needs none. */
    int64_t lifetime; /* Microseconds to keep the job once it has finished; 0 for ever. */
    const stele_job_file *files;
    size_t file_count;
    stele_kind kind;
} stele_order;

stele_status stele_queue_add(stele_queue *queue, const stele_order *order, stele_job *job,
                             stele_error *err);

stele_status stele_queue_find(stele_queue *queue, const char *id, stele_job *job, stele_error *err);

/* Appends the newest jobs, newest first, to an array of stele_job. */
stele_status stele_queue_list(stele_queue *queue, int limit, GArray *jobs, stele_error *err);

typedef struct {
    int fd; /* The caller closes it. It stays readable if the job is deleted. */
    char media_type[STELE_MEDIA_TYPE_SIZE];
} stele_job_output;

/* STELE_ERR_STATE unless the job is successful. */
stele_status stele_queue_read(stele_queue *queue, const char *id, const char *role,
                              stele_job_output *output, stele_error *err);

/* Leaves a finished job as it is. */
stele_status stele_queue_cancel(stele_queue *queue, const char *id, stele_error *err);

/* Removes the job, and those of its files that no other job has. */
stele_status stele_queue_delete(stele_queue *queue, const char *id, stele_error *err);

/* Deletes the jobs whose lifetime has passed at `now`. */
stele_status stele_queue_expire(stele_queue *queue, int64_t now, stele_error *err);

/* The right to finish a job. It lapses when the job is cancelled, deleted or claimed again, and
 * the calls below then change nothing. */
typedef struct {
    char id[STELE_JOB_ID_SIZE];
    int64_t fence;
} stele_claim;

bool stele_queue_has_waiting(stele_queue *queue, stele_kind kind);

/* Starts the oldest accepted job of a kind. The caller owns *task, which is NULL if there is none:
 * {"kind", "options": {NAME: TEXT}, "backbone": NAME, "files": [{"role", "name", "hash"}]}. */
stele_status stele_queue_claim(stele_queue *queue, stele_kind kind, stele_claim *claim,
                               json_t **task, stele_error *err);

bool stele_queue_has_lapsed(stele_queue *queue, const stele_claim *claim);

/* Progress is kept in memory only. */
void stele_queue_progress(stele_queue *queue, const stele_claim *claim,
                          const stele_job_progress *progress);

stele_status stele_queue_succeed(stele_queue *queue, const stele_claim *claim,
                                 const stele_job_file *files, size_t count, bool needs_review,
                                 stele_error *err);

/* A cause of STELE_ERR_CRASH puts the job back instead, until that has happened
 * STELE_MAX_CRASHES times. */
stele_status stele_queue_fail(stele_queue *queue, const stele_claim *claim,
                              const stele_error *cause, stele_error *err);

#endif
