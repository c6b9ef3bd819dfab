#include "server/storage/store.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#include "api/save.h"
#include "server/storage/paths.h"

bool stele_is_hash(const char *text)
{
    return strlen(text) == STELE_HASH_SIZE - 1 && !text[strspn(text, "0123456789abcdef")];
}

static char *local_path(const stele_store *store, const char *name)
{
    return g_build_filename(store->s3 ? store->folder->cache : store->folder->blobs, name, NULL);
}

stele_status stele_store_put(const stele_store *store, const char *name, const char *path,
                             const char *hash, stele_error *err)
{
    if (store->s3 ? stele_s3_put(store->s3, name, path, hash, err) : stele_path_sync(path, err))
        return err->status;
    g_autofree char *local = local_path(store, name);
    return link(path, local) && errno != EEXIST && !store->s3 ? stele_fail_storing(NULL, err)
                                                              : STELE_OK;
}

stele_status stele_store_sync(const stele_store *store, stele_error *err)
{
    return store->s3 ? STELE_OK : stele_path_sync(store->folder->blobs, err);
}

static stele_status check_copy(const char *path, const char *name, stele_error *err)
{
    char hash[STELE_HASH_SIZE];
    if (!stele_is_hash(name)) return STELE_OK;
    if (stele_hash_file(hash, path, NULL, err)) return err->status;
    if (g_str_equal(hash, name)) return STELE_OK;
    return stele_fail(err, STELE_ERR_IO, NULL, "the store's copy of the file %s is damaged", name);
}

static stele_status download(const stele_store *store, const char *name, const char *local,
                             stele_error *err)
{
    char *staging = NULL;
    if (stele_staging_create(&staging, store->folder, err)) return err->status;
    g_autofree char *path = g_build_filename(staging, name, NULL);
    stele_status status = stele_s3_get(store->s3, name, path, err);
    if (!status) status = check_copy(path, name, err);
    if (!status && rename(path, local)) status = stele_fail_storing(NULL, err);
    stele_path_remove(staging);
    return status;
}

stele_status stele_store_fetch(char **path, const stele_store *store, const char *name,
                               stele_error *err)
{
    *path = local_path(store, name);
    if (store->s3) return utime(*path, NULL) ? download(store, name, *path, err) : STELE_OK;
    if (access(*path, F_OK) == 0) return STELE_OK;
    return stele_fail(err, STELE_ERR_ABSENT, NULL, "%s", g_strerror(errno));
}

stele_status stele_store_delete(const stele_store *store, const char *name, stele_error *err)
{
    g_autofree char *local = local_path(store, name);
    if (unlink(local) && errno != ENOENT) return stele_fail_storing(NULL, err);
    return store->s3 ? stele_s3_delete(store->s3, name, err) : STELE_OK;
}

void stele_store_trim(const stele_store *store, int seconds)
{
    g_autoptr(GDir) cache = store->s3 ? g_dir_open(store->folder->cache, 0, NULL) : NULL;
    for (const char *name = NULL; cache && (name = g_dir_read_name(cache));) {
        g_autofree char *path = local_path(store, name);
        struct stat copy;
        if (stele_is_hash(name) && !stat(path, &copy) &&
            (!seconds || copy.st_mtime < time(NULL) - seconds))
            unlink(path);
    }
}
