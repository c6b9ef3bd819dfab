/* What the queue's files share: its state, and keeping rows and blobs in step. */
#ifndef STELE_SERVER_JOBS_LEDGER_H
#define STELE_SERVER_JOBS_LEDGER_H

#include "server/jobs/database.h"
#include "server/jobs/queue.h"

struct stele_queue {
    /* Guards all below, and the blobs too: none may be deleted between its arrival and the commit
     * of the row that names it. */
    GMutex lock;
    const stele_folder *folder;
    stele_database *database;
    stele_queue_listener listener;
    GHashTable *progress; /* From a running job's id to its stele_job_progress. */
    GPtrArray *doubtful;  /* Hashes of blobs that this transaction may leave without a job. */
};

/* Locks the queue and begins a transaction. */
stele_database *stele_ledger_begin(stele_queue *queue);

/* Stores the files as a job's inputs (direction "in") or outputs ("out"). */
void stele_ledger_attach(stele_queue *queue, const char *id, const char *direction,
                         const stele_job_file *files, size_t count);

/* Takes all of a job's files from it. */
void stele_ledger_detach(stele_queue *queue, const char *id);

/* Commits or rolls back, deletes the blobs that are left without a job, and unlocks. */
stele_status stele_ledger_end(stele_queue *queue, stele_error *err);

/* The same, and then tells the listener. */
stele_status stele_ledger_end_change(stele_queue *queue, stele_error *err);

#endif
