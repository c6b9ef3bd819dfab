#include "server/worker/attempt.h"

#include <string.h>

#include "server/log.h"

static stele_status record_failure(stele_attempt *attempt, stele_error *err)
{
    if (attempt->unrecorded.status &&
        stele_queue_fail(attempt->queue, &attempt->claim, &attempt->unrecorded, err))
        return err->status;
    attempt->unrecorded.status = STELE_OK;
    return STELE_OK;
}

json_t *stele_attempt_begin(stele_attempt *attempt)
{
    stele_error err;
    json_t *task = NULL;
    bool is_stuck = record_failure(attempt, &err) ||
                    stele_queue_claim(attempt->queue, attempt->kind, &attempt->claim, &task, &err);
    if (is_stuck && !attempt->is_stuck) stele_log("jobs must wait: %s", err.detail);
    attempt->is_stuck = is_stuck;
    if (!task) return NULL;
    if (stele_staging_create(&attempt->staging, attempt->folder, &err)) {
        stele_attempt_fail(attempt, &err);
        json_decref(task);
        return NULL;
    }
    json_object_set_new(task, "blobs", json_string(attempt->folder->blobs));
    json_object_set_new(task, "staging", json_string(attempt->staging));
    return task;
}

void stele_attempt_progress(const stele_attempt *attempt, json_t *progress)
{
    const char *stage = "";
    stele_job_progress read = {0};
    json_unpack(progress, "{s:s, s:i, s:i}", "stage", &stage, "done", &read.done, "total",
                &read.total);
    g_strlcpy(read.stage, stage, sizeof read.stage);
    stele_queue_progress(attempt->queue, &attempt->claim, &read);
}

/* Whatever a worker says, only a file in its own staging folder is taken. */
static bool read_output(stele_job_file *file, json_t *entry, const char *staging, GPtrArray *paths)
{
    const char *hash = NULL;
    if (json_unpack(entry, "{s:s, s:s, s:s}", "role", &file->role, "media_type", &file->media_type,
                    "hash", &hash) ||
        file->role[strspn(file->role, G_CSET_a_2_z)])
        return false;
    g_strlcpy(file->hash, hash, sizeof file->hash);
    char *path = g_build_filename(staging, file->role, NULL);
    g_ptr_array_add(paths, path);
    file->path = path;
    return true;
}

static stele_status store_outputs(const stele_attempt *attempt, json_t *done, stele_error *err)
{
    const json_t *entries = json_object_get(done, "files");
    size_t count = json_array_size(entries);
    g_autofree stele_job_file *files = g_new0(stele_job_file, count);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        if (!read_output(&files[i], json_array_get(entries, i), attempt->staging, paths))
            return stele_fail(err, STELE_ERR_CRASH, NULL, "the worker's answer made no sense");
    return stele_queue_succeed(attempt->queue, &attempt->claim, files, count,
                               json_is_true(json_object_get(done, "needs_review")), err);
}

void stele_attempt_succeed(stele_attempt *attempt, json_t *done)
{
    stele_error err;
    if (store_outputs(attempt, done, &err)) {
        stele_attempt_fail(attempt, &err);
        return;
    }
    stele_log("job %s: done", attempt->claim.id);
    stele_attempt_abandon(attempt);
}

void stele_attempt_fail(stele_attempt *attempt, const stele_error *cause)
{
    stele_log("job %s: %s", attempt->claim.id, cause->detail);
    /* First, since a full disk may need the room to record the failure. */
    stele_attempt_abandon(attempt);
    attempt->unrecorded = *cause;
    stele_error ignored; /* The next attempt tries again first, and logs it. */
    record_failure(attempt, &ignored);
}

void stele_attempt_abandon(stele_attempt *attempt)
{
    g_clear_pointer(&attempt->staging, stele_staging_remove);
}
