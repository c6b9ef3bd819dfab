#include "engine/staged.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

stele_status stele_staged_fail(const stele_staged *file, int code, stele_error *err)
{
    return stele_fail(err, STELE_ERR_IO, file->role, "%s cannot be written: %s", file->role,
                      g_strerror(code));
}

stele_status stele_staged_open(stele_staged *file, const char *path, const char *role,
                               stele_error *err)
{
    *file = (stele_staged){.role = role};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !*path)) return stele_staged_fail(file, errno, err);
    /* A rename would put our file in the place of a device or a pipe. */
    if (exists && !S_ISREG(old.st_mode))
        return stele_fail(err, STELE_ERR_IO, role, "%s must be an ordinary file, not %s", role,
                          S_ISDIR(old.st_mode) ? "a folder" : "a device or a pipe");
    if (exists && access(path, W_OK) != 0) return stele_staged_fail(file, errno, err);

    /* As when writing in place, a link is followed and a private file stays private. */
    char *resolved = realpath(path, NULL);
    file->path = g_strdup(resolved ? resolved : path);
    free(resolved);
    g_autofree char *folder = g_path_get_dirname(file->path);
    g_autofree char *temporary = g_build_filename(folder, ".stele-XXXXXX", NULL);
    int mode = exists ? (int)(old.st_mode & ACCESSPERMS) : DEFFILEMODE;
    file->fd = g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, mode);
    if (file->fd < 0) return stele_staged_fail(file, errno, err);
    file->temporary = g_steal_pointer(&temporary);
    return STELE_OK;
}

stele_status stele_staged_write(const stele_staged *file, const void *bytes, size_t size,
                                stele_error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t written =
            TEMP_FAILURE_RETRY(write(file->fd, (const char *)bytes + done, size - done));
        if (written < 0) return stele_staged_fail(file, errno, err);
        done += (size_t)written;
    }
    /* The disk starts on each stretch now, which leaves little for the commit to wait for. */
    enum { STRETCH = 8 << 20 };
    off_t end = lseek(file->fd, 0, SEEK_CUR);
    if (end >= STRETCH && end % STRETCH < (off_t)size)
        sync_file_range(file->fd, 0, end - end % STRETCH, SYNC_FILE_RANGE_WRITE);
    return STELE_OK;
}

stele_status stele_staged_commit(stele_staged *file, stele_error *err)
{
    if (!file->temporary) return STELE_OK;
    if (fsync(file->fd) != 0 || rename(file->temporary, file->path) != 0)
        return stele_staged_fail(file, errno, err);
    close(file->fd);
    file->committed = true;
    g_free(g_steal_pointer(&file->temporary));
    return STELE_OK;
}

void stele_staged_withdraw(const stele_staged *file)
{
    if (file->committed) unlink(file->path);
}

void stele_staged_discard(stele_staged *file)
{
    if (file->temporary) {
        close(file->fd);
        unlink(file->temporary);
    }
    g_free(file->temporary);
    g_free(file->path);
    *file = (stele_staged){0};
}

stele_status stele_staged_save(const char *path, const char *role, const void *bytes, size_t size,
                               stele_error *err)
{
    stele_staged file;
    stele_status status = stele_staged_open(&file, path, role, err);
    if (!status) status = stele_staged_write(&file, bytes, size, err);
    if (!status) status = stele_staged_commit(&file, err);
    stele_staged_discard(&file);
    return status;
}
