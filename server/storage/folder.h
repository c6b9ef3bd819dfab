/* The data folder:
 *
 *     stele.db        the queue, unless that is in PostgreSQL
 *     stele.lock      held by the one daemon that uses the folder, and holding its name
 *     blobs/HASH      every job's files, each stored once under its SHA-256, unless they are in S3
 *     cache/HASH      copies of those in S3
 *     staging/job-*   files still being received
 *     workers/        a folder for each worker: all that it may touch
 */
#ifndef STELE_SERVER_STORAGE_FOLDER_H
#define STELE_SERVER_STORAGE_FOLDER_H

#include <glib.h>
#include <stdint.h>

#include "engine/error.h"
#include "engine/hash.h"

typedef struct {
    char *root, *blobs, *cache, *staging, *workers;
    char *name; /* A UUID, the same for each daemon that uses the folder in turn. */
    int lock;
} stele_folder;

/* Creates the folder if need be, locks it, and clears an earlier daemon's passing files.
 * Close it even after a failure. */
stele_status stele_folder_open(stele_folder *folder, const char *path, stele_error *err);
void stele_folder_close(stele_folder *folder);

/* Whether a daemon has its lock. */
bool stele_folder_is_served(const char *path);

/* The path of stele.db, for g_free even after a failure. Needs no lock. Creates the folder if need
 * be, and refuses one that has blobs but has lost that file. */
stele_status stele_folder_find_database(char **file, const char *path, stele_error *err);

typedef struct {
    int64_t free, whole; /* Bytes. */
} stele_disk_space;

stele_disk_space stele_folder_space(const stele_folder *folder);

/* Makes an empty staging folder. On success, pass *path to stele_path_remove. */
stele_status stele_staging_create(char **path, const stele_folder *folder, stele_error *err);

#endif
