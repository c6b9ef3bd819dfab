/* Files by their SHA-256, kept for as long as a row refers to them. No blob is deleted while any
 * daemon refers to it, or is about to. REFERRERS in blobs.c lists the tables that count. */
#ifndef STELE_SERVER_JOBS_BLOBS_H
#define STELE_SERVER_JOBS_BLOBS_H

#include "server/jobs/queue.h"

/* Writes the rows that refer to the files. */
typedef void stele_blob_recorder(stele_transaction *transaction, void *context);

/* Stores the files, and then calls `record` in a transaction of its own. Files that end with no
 * row go again. One without a path gives STELE_ERR_INPUT unless something refers to it already. */
stele_status stele_blobs_store(stele_queue *queue, const stele_job_file *files, size_t count,
                               stele_blob_recorder *record, void *context, stele_error *err);

/* Call this in the transaction that deletes a row which refers to the blob. */
void stele_blob_release(stele_transaction *transaction, const char *hash);

/* Deletes some dozens of the released blobs that nothing refers to, and returns whether more may
 * wait. The queue sees to the rest by itself. */
bool stele_blobs_collect(stele_queue *queue);

/* Opens a blob as a plain file, which the caller closes and which stays readable if the blob goes.
 * From S3 that may take a whole download, so keep it off threads that others wait for. */
stele_status stele_blob_open(int *fd, stele_queue *queue, const char *hash, stele_error *err);

/* Gives the blob a second name, for reading, in the data folder. It may take as long. */
stele_status stele_blob_link(stele_queue *queue, const char *hash, const char *path,
                             stele_error *err);

#endif
