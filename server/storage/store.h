/* Where blobs lie: in the data folder, or in S3 with recent copies in the folder. It knows nothing
 * of who refers to them. Any thread may call. */
#ifndef STELE_SERVER_STORAGE_STORE_H
#define STELE_SERVER_STORAGE_STORE_H

#include "server/storage/folder.h"
#include "server/storage/s3.h"

typedef struct {
    const stele_folder *folder;
    stele_s3 *s3; /* NULL for the folder alone. */
} stele_store;

/* Leaves the file where it is. The blob is durable after stele_store_sync. */
stele_status stele_store_put(const stele_store *store, const char *name, const char *path,
                             const char *hash, stele_error *err);
stele_status stele_store_sync(const stele_store *store, stele_error *err);

/* The path of a file with the blob's bytes, for g_free even after a failure. Open or link it at
 * once. STELE_ERR_ABSENT where there is no such blob. */
stele_status stele_store_fetch(char **path, const stele_store *store, const char *name,
                               stele_error *err);

stele_status stele_store_delete(const stele_store *store, const char *name, stele_error *err);

/* Drops the copies that have not been used for this long. */
void stele_store_trim(const stele_store *store, int seconds);

bool stele_is_hash(const char *text);

#endif
