/* The download stays in memory until it has passed its checks, so a failure leaves nothing. */
#include "server/cli/models/fetch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/save.h"
#include "engine/models/features.h"
#include "engine/models/models.h"
#include "server/cli/models/hub.h"

typedef struct {
    const char *repository;
    size_t done, total;
    int shown; /* In per cent. */
} meter;

/* A terminal gets one line that counts up; a log gets a line for each quarter. */
static void show_progress(void *context, size_t size)
{
    meter *progress = context;
    progress->done += size;
    int percent = (int)(100 * progress->done / progress->total);
    if (percent == progress->shown) return;
    bool terminal = isatty(STDERR_FILENO);
    if (!terminal && percent / 25 == progress->shown / 25) return;
    progress->shown = percent;
    fprintf(stderr, "Fetching %s: %d%% of %.1f MB%c", progress->repository, percent,
            1e-6 * (double)progress->total, terminal && percent < 100 ? '\r' : '\n');
}

static stele_status read_header(stele_safetensors_header *header, stele_hub_file *file,
                                stele_error *err)
{
    char prefix[STELE_SAFETENSORS_PREFIX];
    stele_status status = stele_hub_read(file, prefix, 0, sizeof prefix, err);
    if (status) return status;
    size_t end = 0;
    status = stele_safetensors_measure(&end, prefix, file->size, err);
    if (status) return status;

    char *start = g_malloc(end);
    status = stele_hub_read(file, start, 0, end, err);
    if (!status) status = stele_safetensors_parse(header, start, file->size, err);
    g_free(start);
    return status;
}

static int by_offset(const void *a, const void *b)
{
    uint64_t first = (*(stele_stored_tensor *const *)a)->offset;
    uint64_t second = (*(stele_stored_tensor *const *)b)->offset;
    return (first > second) - (first < second);
}

/* Points the features into *data, which the caller frees. Neighbours share a request. */
static stele_status read_tensors(char **data, stele_features *features, stele_hub_file *file,
                                 stele_error *err)
{
    meter progress = {.repository = file->repository};
    stele_stored_tensor *order[G_N_ELEMENTS(features->tensors)];
    for (int i = 0; i < features->count; i++) {
        order[i] = &features->tensors[i];
        progress.total += stele_stored_size(order[i]);
    }
    qsort(order, (size_t)features->count, sizeof(stele_stored_tensor *), by_offset);
    char *next = *data = g_try_malloc(progress.total);
    if (!next) return stele_fail_memory(err);

    stele_status status = STELE_OK;
    file->arrived = show_progress;
    file->context = &progress;
    for (int i = 0; i < features->count && !status;) {
        uint64_t offset = order[i]->offset;
        size_t size = 0;
        for (; i < features->count && order[i]->offset == offset + size; i++) {
            order[i]->bytes = next + size;
            size += stele_stored_size(order[i]);
        }
        status = stele_hub_read(file, next, offset, size, err);
        next += size;
    }
    file->arrived = NULL;
    file->context = NULL;
    return status;
}

/* On success the caller owns *out, the file to install. */
static stele_status download(GBytes **out, const char *name, stele_hub_file *file, stele_error *err)
{
    stele_safetensors_header header = {0};
    stele_features features;
    char *data = NULL, sha256[STELE_HASH_SIZE];

    stele_status status = read_header(&header, file, err);
    if (status) goto done;
    status = stele_features_find(&features, &header, err);
    if (status) goto done;
    if (g_strcmp0(stele_features_network(&features, STELE_FEATURE_BLOCKS), name) != 0) {
        status = stele_fail(err, STELE_ERR_MODEL, NULL, "its layers are not those of %s", name);
        goto done;
    }
    status = read_tensors(&data, &features, file, err);
    if (status) goto done;
    status = stele_features_check(sha256, &features, err);
    if (status) goto done;
    *out = stele_features_encode(&features, file->repository, file->revision, sha256);
done:
    g_free(data);
    stele_safetensors_clear(&header);
    if (status != STELE_ERR_MODEL) return status;
    return stele_fail(err, status, NULL, "cannot use the hub's %s: %s", file->repository,
                      err->detail);
}

/* Ctrl-C waits the moment that this takes, or it would strand the temporary file. */
stele_status stele_model_install(const char *name, GBytes *contents, stele_error *err)
{
    if (stele_model_installed(name)) return STELE_OK; /* The user's own, put there meanwhile. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    g_autofree char *path = stele_model_path(name), *folder = stele_models_folder();
    g_mkdir_with_parents(folder, ACCESSPERMS); /* If that fails, so does the saving. */
    stele_status status = stele_bytes_save(g_bytes_ref(contents), path, name, err);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

/* The lock only spares a second fetch its download, so a file system without locks will do. */
static stele_status lock_folder(int *lock, stele_error *err)
{
    g_autofree char *folder = stele_models_folder();
    stele_status status = STELE_OK;
    if (g_mkdir_with_parents(folder, ACCESSPERMS) == 0) *lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (*lock < 0) {
        status = stele_fail(err, STELE_ERR_IO, NULL, "cannot keep weights in %s: %s", folder,
                            strerror(errno));
    } else if (flock(*lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fputs("Waiting for another fetch to finish.\n", stderr);
        flock(*lock, LOCK_EX);
    }
    return status;
}

stele_status stele_backbone_fetch(const char *name, bool *withheld, stele_error *err)
{
    int lock = -1;
    char *repository = g_strdup_printf("timm/%s.tv_in1k", name);
    stele_hub_file file = {0};
    GBytes *contents = NULL;

    stele_status status = lock_folder(&lock, err);
    if (status || stele_model_installed(name)) goto done;
    status = stele_hub_open(&file, repository, "model.safetensors", err);
    if (status) goto done;
    status = download(&contents, name, &file, err);
    if (status) goto done;
    status = stele_model_install(name, contents, err);
done:
    *withheld = file.withheld;
    g_bytes_unref(contents);
    stele_hub_close(&file);
    g_free(repository);
    if (lock >= 0) close(lock);
    return status;
}
