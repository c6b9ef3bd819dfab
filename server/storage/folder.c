#include "server/storage/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "api/save.h"
#include "server/storage/paths.h"

enum { UUID_LENGTH = 36 };

/* The paths in a folder whose names match: the folder may hold its user's files as well. */
static GPtrArray *list_paths(const char *path, const char *pattern, unsigned most)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name = NULL; folder && paths->len < most && (name = g_dir_read_name(folder));)
        if (g_regex_match_simple(pattern, name, 0, 0))
            g_ptr_array_add(paths, g_build_filename(path, name, NULL));
    return paths;
}

static void remove_folders(const char *path, const char *pattern)
{
    g_autoptr(GPtrArray) left = list_paths(path, pattern, G_MAXUINT);
    for (unsigned i = 0; i < left->len; i++)
        stele_path_remove(g_strdup(left->pdata[i]));
}

static stele_status take_lock(stele_folder *folder, stele_error *err)
{
    g_autofree char *path = g_build_filename(folder->root, "stele.lock", NULL);
    folder->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (folder->lock < 0 || flock(folder->lock, LOCK_EX | LOCK_NB))
        return stele_fail(err, STELE_ERR_IO, "data", "cannot use %s: %s", folder->root,
                          errno == EWOULDBLOCK ? "another stele is serving it" : g_strerror(errno));

    char name[UUID_LENGTH + 1] = "";
    bool is_named = pread(folder->lock, name, UUID_LENGTH, 0) > 0 && g_uuid_string_is_valid(name);
    folder->name = is_named ? g_strdup(name) : g_uuid_string_random();
    if (is_named || pwrite(folder->lock, folder->name, UUID_LENGTH, 0) > 0) return STELE_OK;
    return stele_fail_storing(NULL, err);
}

stele_status stele_folder_open(stele_folder *folder, const char *path, stele_error *err)
{
    char *root = g_canonicalize_filename(path, NULL);
    *folder = (stele_folder){
        .root = root,
        .blobs = g_build_filename(root, "blobs", NULL),
        .cache = g_build_filename(root, "cache", NULL),
        .staging = g_build_filename(root, "staging", NULL),
        .workers = g_build_filename(root, "workers", NULL),
        .lock = -1,
    };
    /* Workers are told the path in JSON. */
    if (!g_utf8_validate(root, -1, NULL))
        return stele_fail(err, STELE_ERR_OPTION, "data", "the folder's path must be UTF-8");
    if (stele_path_make(root, err) || take_lock(folder, err) ||
        stele_path_make(folder->blobs, err) || stele_path_make(folder->cache, err) ||
        stele_path_make(folder->staging, err) || stele_path_make(folder->workers, err))
        return err->status;
    remove_folders(folder->staging, "^job-.{6}$");
    remove_folders(folder->workers, "^worker-[0-9]+$");
    return STELE_OK;
}

void stele_folder_close(stele_folder *folder)
{
    if (folder->lock >= 0) close(folder->lock);
    char *texts[] = {folder->root,    folder->blobs,   folder->cache,
                     folder->staging, folder->workers, folder->name};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

bool stele_folder_is_served(const char *path)
{
    g_autofree char *file = g_build_filename(path, "stele.lock", NULL);
    int lock = open(file, O_RDONLY | O_CLOEXEC);
    if (lock < 0) return false;
    bool is_served = flock(lock, LOCK_SH | LOCK_NB);
    close(lock);
    return is_served;
}

stele_status stele_folder_find_database(char **file, const char *path, stele_error *err)
{
    g_autofree char *root = g_canonicalize_filename(path, NULL);
    g_autofree char *blobs = g_build_filename(root, "blobs", NULL);
    *file = g_build_filename(root, "stele.db", NULL);
    struct stat database;
    if (!stat(*file, &database) && database.st_size) return STELE_OK;

    g_autoptr(GPtrArray) stored = list_paths(blobs, "^[0-9a-f]{64}$", 1);
    if (!stored->len) return stele_path_make(root, err);
    return stele_fail(err, STELE_ERR_IO, "data",
                      "%s has blobs but no stele.db; put that back, or choose another folder",
                      root);
}

stele_disk_space stele_folder_space(const stele_folder *folder)
{
    struct statvfs disk;
    if (fstatvfs(folder->lock, &disk)) return (stele_disk_space){0};
    return (stele_disk_space){(int64_t)(disk.f_bavail * disk.f_frsize),
                              (int64_t)(disk.f_blocks * disk.f_frsize)};
}

stele_status stele_staging_create(char **path, const stele_folder *folder, stele_error *err)
{
    *path = g_build_filename(folder->staging, "job-XXXXXX", NULL);
    if (g_mkdtemp(*path)) return STELE_OK;
    stele_status status = stele_fail_storing(NULL, err);
    g_clear_pointer(path, g_free);
    return status;
}
