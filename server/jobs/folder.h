/* The data folder:
 *
 *     stele.db        the queue
 *     stele.lock      held by the one daemon that uses the folder
 *     blobs/HASH      every job's files, each stored once under its SHA-256
 *     staging/job-*   files still being received or written
 */
#ifndef STELE_SERVER_JOBS_FOLDER_H
#define STELE_SERVER_JOBS_FOLDER_H

#include <glib.h>

#include "engine/error.h"
#include "engine/hash.h"

typedef struct {
    char *root, *database, *blobs, *staging;
    int lock;
} stele_folder;

/* Creates the folder if need be, locks it, and clears what an earlier daemon left in staging.
 * Close it even after a failure. */
stele_status stele_folder_open(stele_folder *folder, const char *path, stele_error *err);
void stele_folder_close(stele_folder *folder);

/* Makes an empty staging folder. On success, pass *path to stele_staging_remove. */
stele_status stele_staging_create(char **path, const stele_folder *folder, stele_error *err);

/* Removes the folder and its files, and frees path. Accepts NULL. */
void stele_staging_remove(char *path);

/* Readies a staged file to become a blob: syncs it and names it. This is the slow part. */
stele_status stele_blob_seal(char hash[STELE_HASH_SIZE], const char *path, stele_error *err);

/* Moves a sealed file in. It is durable after stele_blobs_sync. */
stele_status stele_blob_adopt(const stele_folder *folder, const char *path, const char *hash,
                              stele_error *err);
stele_status stele_blobs_sync(const stele_folder *folder, stele_error *err);

/* The caller frees the result with g_free. */
char *stele_blob_path(const stele_folder *folder, const char *hash);

/* The hashes of all blobs. The caller owns the result. */
GPtrArray *stele_blobs_list(const stele_folder *folder);

#endif
