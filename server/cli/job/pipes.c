#include "server/cli/job/pipes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_MEBIBYTES = 256 };

static stele_status copy(int to, int from, const char *input, stele_error *err)
{
    char block[1 << 16];
    for (ssize_t size = 1, total = 0; size > 0; total += size) {
        if (total > (ssize_t)MOST_MEBIBYTES << 20)
            return stele_fail(err, STELE_ERR_LIMIT, input,
                              "%s is a pipe of more than %d MiB; save it as a file", input,
                              MOST_MEBIBYTES);
        size = from < 0 ? -1 : read(from, block, sizeof block);
        if (size < 0 || write(to, block, (size_t)size) != size)
            return stele_fail(err, STELE_ERR_INPUT, input, "%s cannot be read: %s", input,
                              g_strerror(errno));
    }
    return STELE_OK;
}

static stele_status drain(stele_file *file, GPtrArray *strings, const char *input, stele_error *err)
{
    struct stat about;
    if (stat(file->path, &about) != 0 || !(S_ISFIFO(about.st_mode) || S_ISCHR(about.st_mode)))
        return STELE_OK;
    int to = memfd_create(input, MFD_CLOEXEC), from = open(file->path, O_RDONLY | O_CLOEXEC);
    stele_status status = copy(to, from, input, err);
    if (from >= 0) close(from);
    char *path = g_strdup_printf("/proc/self/fd/%d", to);
    g_ptr_array_add(strings, path);
    file->path = path;
    return status;
}

stele_status stele_pipes_drain(stele_cli_order *order, stele_error *err)
{
    for (const stele_input *input = stele_input_table; input->name; input++) {
        size_t count = 0;
        stele_file *files = (stele_file *)stele_request_files(&order->request, input, &count);
        for (size_t i = 0; i < count; i++)
            if (drain(&files[i], order->strings, input->name, err)) return err->status;
    }
    return STELE_OK;
}
