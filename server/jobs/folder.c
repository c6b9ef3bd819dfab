#include "server/jobs/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static stele_status fail_storing(stele_error *err)
{
    return stele_fail(err, STELE_ERR_IO, NULL, "cannot write to the data folder: %s",
                      g_strerror(errno));
}

static stele_status sync_path(const char *path, stele_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return fail_storing(err);
    stele_status status = fsync(fd) ? fail_storing(err) : STELE_OK;
    close(fd);
    return status;
}

/* As `mkdir -p`, but each new folder survives a power cut. */
static stele_status make_folder(const char *path, stele_error *err)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) return STELE_OK;
    g_autofree char *parent = g_path_get_dirname(path);
    if (make_folder(parent, err)) return err->status;
    if (mkdir(path, 0700))
        return stele_fail(err, STELE_ERR_IO, "data", "cannot make the folder %s: %s", path,
                          g_strerror(errno));
    return sync_path(parent, err);
}

static GPtrArray *list_names(const char *path, bool (*wanted)(const char *name))
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
        if (!wanted || wanted(name)) g_ptr_array_add(names, g_strdup(name));
    return names;
}

static bool is_staging_name(const char *name)
{
    return g_pattern_match_simple("job-??????", name);
}

static bool is_hash(const char *name)
{
    return strlen(name) == STELE_HASH_SIZE - 1 && !name[strspn(name, "0123456789abcdef")];
}

static stele_status take_lock(stele_folder *folder, stele_error *err)
{
    g_autofree char *path = g_build_filename(folder->root, "stele.lock", NULL);
    folder->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (folder->lock >= 0 && flock(folder->lock, LOCK_EX | LOCK_NB) == 0) return STELE_OK;
    return stele_fail(err, STELE_ERR_IO, "data", "cannot use %s: %s", folder->root,
                      errno == EWOULDBLOCK ? "another stele is serving it" : g_strerror(errno));
}

/* A new queue would take such blobs for litter, and delete them. */
static stele_status refuse_lost_database(const stele_folder *folder, stele_error *err)
{
    g_autoptr(GPtrArray) hashes = stele_blobs_list(folder);
    struct stat database;
    if (!hashes->len || (!stat(folder->database, &database) && database.st_size)) return STELE_OK;
    return stele_fail(err, STELE_ERR_IO, "data",
                      "%s has blobs but no stele.db; put that back, or choose another folder",
                      folder->root);
}

stele_status stele_folder_open(stele_folder *folder, const char *path, stele_error *err)
{
    char *root = g_canonicalize_filename(path, NULL);
    *folder = (stele_folder){
        .root = root,
        .database = g_build_filename(root, "stele.db", NULL),
        .blobs = g_build_filename(root, "blobs", NULL),
        .staging = g_build_filename(root, "staging", NULL),
        .lock = -1,
    };
    /* Workers are told the path in JSON. */
    if (!g_utf8_validate(root, -1, NULL))
        return stele_fail(err, STELE_ERR_OPTION, "data", "the folder's path must be UTF-8");
    if (make_folder(root, err) || take_lock(folder, err) || make_folder(folder->blobs, err) ||
        make_folder(folder->staging, err) || refuse_lost_database(folder, err))
        return err->status;

    g_autoptr(GPtrArray) left = list_names(folder->staging, is_staging_name);
    for (unsigned i = 0; i < left->len; i++)
        stele_staging_remove(g_build_filename(folder->staging, left->pdata[i], NULL));
    return STELE_OK;
}

void stele_folder_close(stele_folder *folder)
{
    if (folder->lock >= 0) close(folder->lock);
    g_free(folder->staging);
    g_free(folder->blobs);
    g_free(folder->database);
    g_free(folder->root);
}

stele_status stele_staging_create(char **path, const stele_folder *folder, stele_error *err)
{
    *path = g_build_filename(folder->staging, "job-XXXXXX", NULL);
    if (g_mkdtemp(*path)) return STELE_OK;
    stele_status status = fail_storing(err);
    g_clear_pointer(path, g_free);
    return status;
}

void stele_staging_remove(char *path)
{
    if (!path) return;
    g_autoptr(GPtrArray) names = list_names(path, NULL);
    for (unsigned i = 0; i < names->len; i++) {
        g_autofree char *file = g_build_filename(path, names->pdata[i], NULL);
        unlink(file);
    }
    rmdir(path);
    g_free(path);
}

stele_status stele_blob_seal(char hash[STELE_HASH_SIZE], const char *path, stele_error *err)
{
    return stele_hash_file(hash, path, NULL, err) ? err->status : sync_path(path, err);
}

stele_status stele_blob_adopt(const stele_folder *folder, const char *path, const char *hash,
                              stele_error *err)
{
    if (!is_hash(hash)) return stele_fail(err, STELE_ERR_IO, NULL, "a file has no hash");
    g_autofree char *blob = stele_blob_path(folder, hash);
    return rename(path, blob) ? fail_storing(err) : STELE_OK;
}

stele_status stele_blobs_sync(const stele_folder *folder, stele_error *err)
{
    return sync_path(folder->blobs, err);
}

char *stele_blob_path(const stele_folder *folder, const char *hash)
{
    return g_build_filename(folder->blobs, hash, NULL);
}

GPtrArray *stele_blobs_list(const stele_folder *folder)
{
    return list_names(folder->blobs, is_hash);
}
