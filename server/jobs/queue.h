/* The durable queue, as clients use it. claims.h is the workers' side.
 *
 * A change is on disk when its call returns. Any thread may call. Reads never wait for a write.
 * `owner` is the key that a call is made with, "" without one, or NULL to reach anybody's job.
 * Another owner's job, like an unknown one, gives STELE_ERR_ABSENT. */
#ifndef STELE_SERVER_JOBS_QUEUE_H
#define STELE_SERVER_JOBS_QUEUE_H

#include "api/job.h"
#include "engine/request.h"
#include "server/database/database.h"
#include "server/storage/folder.h"

enum { STELE_MEDIA_TYPE_SIZE = 64, STELE_FILE_NAME_SIZE = 1024 };

typedef struct stele_queue stele_queue;

/* Times are in microseconds. */
typedef struct {
    const char *database; /* A postgresql:// URL, or NULL for the folder's SQLite. */
    const char *store;    /* An s3:// URL, or NULL for the folder's blobs. */
    int64_t max_queued;   /* Waiting jobs of one owner; 0 for no limit. */
    int64_t retention;    /* How long any finished job is kept; 0 for ever. */
    int64_t lease;        /* How long a silent daemon keeps its running jobs. */
    int64_t min_free;     /* The bytes of disk that new jobs must leave; negative for a default. */
} stele_queue_settings;

/* Jobs that this folder's last daemon left running go back in the queue. Borrows folder.
 * On success the caller owns *out; on failure it is NULL. */
stele_status stele_queue_open(stele_queue **out, const stele_folder *folder,
                              stele_queue_settings settings, stele_error *err);

/* Accepts NULL. */
void stele_queue_close(stele_queue *queue);

/* For tables other than the jobs'. The queue keeps it. */
stele_database *stele_queue_database(const stele_queue *queue);

/* Whether other daemons may run this queue's jobs. */
bool stele_queue_is_shared(const stele_queue *queue);

/* Hears that a job was added, progressed, changed state or went, on this daemon or another; an id
 * of NULL means that any may have. It is called on the queue's own thread, and must not block. */
typedef void stele_queue_listener(void *context, const char *id);
void stele_queue_listen(stele_queue *queue, stele_queue_listener *hear, void *context);

/* No call with this context is under way, or follows, once this returns. */
void stele_queue_unlisten(stele_queue *queue, void *context);

/* A file in staging, which must not change afterwards; or, where path is NULL, a blob that
 * something refers to already. name and media_type may be NULL. */
typedef struct {
    const char *role, *name, *media_type, *path;
    char hash[STELE_HASH_SIZE];
    int64_t size;
} stele_job_file;

/* Fills in hash and size, by reading the file. */
stele_status stele_job_file_measure(stele_job_file *file, stele_error *err);

typedef struct {
    const char *owner;
    stele_kind kind;
    const json_t *options;
    /* What its worker must have: "cuda", a backbone, trained weights. Each may be NULL. */
    const char *device, *backbone, *model;
    int priority;     /* Among its owner's jobs, the highest goes first. */
    int64_t deadline; /* When it fails unless finished, in microseconds since 1970; 0 for never. */
    int64_t lifetime; /* Microseconds to keep the job once it has finished; 0 for ever. */
    const char *webhook, *receiver;            /* A URL and its origin; both or neither. */
    const char *idempotency_key, *fingerprint; /* Both or neither. */
    const stele_job_file *files;
    size_t file_count;
} stele_new_job;

/* Where the owner has a job with this idempotency key, gives that one, or STELE_ERR_OPTION if its
 * fingerprint differs. Refuses with STELE_ERR_BUSY where the owner's queue is full, and with
 * STELE_ERR_FULL where the disk nearly is. */
stele_status stele_queue_add(stele_queue *queue, const stele_new_job *new_job, stele_job *job,
                             stele_error *err);

/* The first of those cases alone. The job's id is empty where this is no repeat. */
stele_status stele_queue_find_repeated(stele_queue *queue, const stele_new_job *new_job,
                                       stele_job *job, stele_error *err);

/* The two refusals alone, to spare a client its upload. */
stele_status stele_queue_check_room(stele_queue *queue, const char *owner, stele_error *err);

/* Whether less than min_free is left; and the same as a refusal. */
bool stele_queue_is_short_of_disk(const stele_queue *queue);
stele_status stele_queue_check_disk(const stele_queue *queue, stele_error *err);

stele_status stele_queue_find(stele_queue *queue, const char *owner, const char *id, stele_job *job,
                              stele_error *err);

/* Up to `limit` items, newest first, that come after this one; from the start if its id is NULL. */
typedef struct {
    int64_t last_created;
    const char *last_id;
    int limit;
} stele_list_page;

/* A member that is 0 or NULL filters nothing, except owner, which is needed. */
typedef struct {
    const char *owner, *kind;
    unsigned statuses;    /* 1 << stele_job_status, for each that is wanted. */
    int needs_review;     /* 1 for those that do, -1 for those that don't. */
    int64_t since, until; /* since <= created < until. */
    stele_list_page page;
} stele_job_filter;

/* Appends a page of jobs to an array of stele_job. */
stele_status stele_queue_list(stele_queue *queue, const stele_job_filter *filter, GArray *jobs,
                              stele_error *err);

/* Of all daemons and owners. It takes no longer in a long queue. */
typedef struct {
    int64_t jobs[STELE_KINDS][STELE_JOB_DISMISSED + 1];
    int64_t oldest_waiting; /* When it was created; 0 if none waits. */
} stele_queue_counts;

stele_status stele_queue_count(stele_queue *queue, stele_queue_counts *counts, stele_error *err);

typedef enum { STELE_INPUT, STELE_OUTPUT } stele_direction;

typedef struct {
    stele_direction direction;
    char role[32], name[STELE_FILE_NAME_SIZE], media_type[STELE_MEDIA_TYPE_SIZE];
    char hash[STELE_HASH_SIZE]; /* For stele_blob_open. */
    int64_t size;
} stele_stored_file;

/* Appends a job's inputs and then its outputs, in order, to an array of stele_stored_file. */
stele_status stele_queue_files(stele_queue *queue, const char *owner, const char *id, GArray *files,
                               stele_error *err);

/* STELE_ERR_STATE says why the job has no output of this role. */
stele_status stele_queue_output(stele_queue *queue, const char *owner, const char *id,
                                const char *role, stele_stored_file *file, stele_error *err);

/* Leaves a finished job as it is. On success *job is the job as it then stands. */
stele_status stele_queue_cancel(stele_queue *queue, const char *owner, const char *id,
                                stele_job *job, stele_error *err);

/* Removes the job, and those of its files that nothing else refers to. */
stele_status stele_queue_delete(stele_queue *queue, const char *owner, const char *id,
                                stele_error *err);

#endif
