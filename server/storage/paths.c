#include "server/storage/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/save.h"

enum { OPEN_FOLDERS = 8 };

stele_status stele_path_sync(const char *path, stele_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return stele_fail_storing(NULL, err);
    stele_status status = fsync(fd) ? stele_fail_storing(NULL, err) : STELE_OK;
    close(fd);
    return status;
}

static int remove_inner(const char *path, const struct stat *, int, struct FTW *place)
{
    if (place->level) remove(path);
    return 0;
}

void stele_path_empty(const char *path)
{
    nftw(path, remove_inner, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

stele_status stele_path_make(const char *path, stele_error *err)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) return STELE_OK;
    g_autofree char *parent = g_path_get_dirname(path);
    if (stele_path_make(parent, err)) return err->status;
    if (mkdir(path, 0700))
        return stele_fail(err, STELE_ERR_IO, "data", "cannot make the folder %s: %s", path,
                          g_strerror(errno));
    return stele_path_sync(parent, err);
}

void stele_path_remove(char *path)
{
    if (!path) return;
    stele_path_empty(path);
    rmdir(path);
    g_free(path);
}
