#include "server/worker/attempt.h"

#include <signal.h>
#include <string.h>

#include "api/problem.h"
#include "server/jobs/blobs.h"
#include "server/log.h"
#include "server/storage/paths.h"

enum {
    LOOK_MILLISECONDS = 100,   /* Between looks at a busy worker's memory, and at its job. */
    CANCEL_MILLISECONDS = 500, /* Then a worker that has not stopped is killed. */
    RETRY_MILLISECONDS = 250,
    ERRAND_SECONDS = 300,
};

typedef struct {
    const stele_attempt *attempt;
    const stele_claim *claim; /* NULL for an errand. */
    int64_t next_look, kill_time;
    stele_job_progress progress;
    bool has_progressed, is_cancelled;
    /* The outcome: one or the other. */
    json_t *done;
    stele_error cause;
    stele_strikes strikes;
} watch;

/* How much a failure that left the worker alive counts against the job. */
static stele_strikes blame(stele_queue *queue, const stele_error *cause)
{
    if (cause->status == STELE_ERR_UNAVAILABLE || cause->status == STELE_ERR_FULL)
        return STELE_BLAMELESS;
    if (cause->status == STELE_ERR_CRASH) return STELE_CRASHED;
    if (cause->status != STELE_ERR_IO) return STELE_MAX_STRIKES;
    return stele_queue_is_short_of_disk(queue) ? STELE_BLAMELESS : STELE_SUSPECT;
}

static stele_status hand_over(const stele_attempt *attempt, json_t *task, stele_error *err)
{
    stele_process *process = attempt->process;
    const json_t *files = json_object_get(task, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *hash = stele_row_text(json_array_get(files, i), "hash");
        g_autofree char *path = g_build_filename(process->inputs, hash, NULL);
        if (stele_blob_link(attempt->settings->queue, hash, path, err)) return err->status;
    }
    json_object_set_new(task, "blobs", json_string(process->inputs));
    json_object_set_new(task, "staging", json_string(process->outputs));
    stele_process_send(process, task);
    return STELE_OK;
}

static void hear(watch *watched, json_t *message)
{
    const char *stage = NULL;
    stele_job_progress *progress = &watched->progress;
    if (!json_unpack(message, "{s:{s:s, s:i, s:i}}", "progress", "stage", &stage, "done",
                     &progress->done, "total", &progress->total)) {
        g_strlcpy(progress->stage, stage, sizeof progress->stage);
        watched->has_progressed = true;
        return;
    }
    watched->done = json_incref(json_object_get(message, "done"));
    if (watched->done) return;
    stele_error_unpack(&watched->cause, json_object_get(message, "error"));
    stele_status status = watched->cause.status;
    watched->strikes = blame(watched->attempt->settings->queue, &watched->cause);
    /* A back end's first failure sticks, and a new worker may be allowed to see a new model. */
    if (status == STELE_ERR_DEVICE || status == STELE_ERR_MEMORY || status == STELE_ERR_MODEL)
        stele_process_end(watched->attempt->process);
}

static void look_at_job(watch *watched, int64_t now)
{
    stele_queue *queue = watched->attempt->settings->queue;
    if (watched->has_progressed) stele_claim_progress(queue, watched->claim, &watched->progress);
    watched->has_progressed = false;
    if (watched->is_cancelled || !stele_claim_has_lapsed(queue, watched->claim)) return;
    json_auto_t *cancel = json_pack("{s:b}", "cancel", true);
    stele_process_send(watched->attempt->process, cancel);
    watched->is_cancelled = true;
    watched->kill_time = now + CANCEL_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
}

static void look_at_worker(watch *watched)
{
    const stele_attempt *attempt = watched->attempt;
    int64_t now = g_get_monotonic_time(), limit = attempt->settings->memory;
    if (now < watched->next_look) return;
    watched->next_look = now + LOOK_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    if (*attempt->is_stopping) {
        stele_fail(&watched->cause, STELE_ERR_UNAVAILABLE, NULL, "the service is stopping");
    } else if (watched->kill_time && now >= watched->kill_time) {
        stele_fail(&watched->cause, STELE_ERR_DEADLINE, NULL, "the worker did not stop in time");
    } else if (limit && stele_process_memory(attempt->process) > limit) {
        watched->strikes = STELE_MAX_STRIKES;
        stele_fail(&watched->cause, STELE_ERR_MEMORY, NULL,
                   "the work needs more than the %d MiB that a worker may have",
                   (int)(limit >> 20));
    } else if (watched->claim) {
        look_at_job(watched, now);
    }
    if (watched->cause.status) stele_process_end(attempt->process);
}

static void note_death(watch *watched)
{
    int signal = stele_process_end(watched->attempt->process);
    watched->strikes = signal == SIGKILL ? STELE_SUSPECT : STELE_CRASHED;
    stele_fail(&watched->cause, STELE_ERR_CRASH, NULL, "the worker died (%s)%s",
               signal ? g_strsignal(signal) : "it exited",
               watched->claim ? "; a job that keeps killing workers is quarantined" : "");
}

static void run(watch *watched, json_t *task)
{
    stele_process *process = watched->attempt->process;
    if (hand_over(watched->attempt, task, &watched->cause))
        watched->strikes = blame(watched->attempt->settings->queue, &watched->cause);
    watched->next_look = g_get_monotonic_time() + LOOK_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
    while (!watched->done && !watched->cause.status) {
        json_auto_t *message = stele_process_hear(process, LOOK_MILLISECONDS);
        if (message) hear(watched, message);
        if (watched->done || watched->cause.status) return;
        if (process->is_unheard)
            note_death(watched);
        else
            look_at_worker(watched);
    }
}

static void clear_away(watch *watched)
{
    const stele_process *process = watched->attempt->process;
    json_decref(watched->done);
    if (!process->id) return;
    stele_path_empty(process->inputs);
    stele_path_empty(process->outputs);
}

/* A worker's word is not taken: only plain files in its own folder, hashed here. */
static stele_status read_output(stele_job_file *file, json_t *entry, const char *folder,
                                GPtrArray *paths, stele_error *err)
{
    if (json_unpack(entry, "{s:s, s:s}", "role", &file->role, "media_type", &file->media_type) ||
        file->role[strspn(file->role, G_CSET_a_2_z "_")])
        return stele_fail(err, STELE_ERR_CRASH, NULL, "the worker's answer made no sense");
    char *path = g_build_filename(folder, file->role, NULL);
    g_ptr_array_add(paths, path);
    file->path = path;
    return stele_job_file_measure(file, err);
}

/* Waits a little, unless the daemon is stopping. Logs the first wait. */
static bool may_retry(const watch *watched, int tries, const stele_error *err)
{
    if (!tries) stele_log("job %s must wait: %s", watched->claim->id, err->detail);
    if (*watched->attempt->is_stopping) return false;
    g_usleep(RETRY_MILLISECONDS * G_TIME_SPAN_MILLISECOND);
    return true;
}

/* Finished work outlasts a restart of the database or of the store. */
static stele_status record_success(const watch *watched, stele_error *err)
{
    stele_queue *queue = watched->attempt->settings->queue;
    const json_t *entries = json_object_get(watched->done, "files");
    size_t count = json_array_size(entries);
    g_autofree stele_job_file *files = g_new0(stele_job_file, count);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        if (read_output(&files[i], json_array_get(entries, i), watched->attempt->process->outputs,
                        paths, err))
            return err->status;

    bool needs_review = json_is_true(json_object_get(watched->done, "needs_review"));
    for (int tries = 0;; tries++) {
        stele_status status =
            stele_claim_succeed(queue, watched->claim, files, count, needs_review, err);
        if (status != STELE_ERR_UNAVAILABLE || stele_claim_has_lapsed(queue, watched->claim) ||
            !may_retry(watched, tries, err))
            return status;
    }
}

static void record_failure(const watch *watched)
{
    stele_error err;
    for (int tries = 0; stele_claim_fail(watched->attempt->settings->queue, watched->claim,
                                         watched->strikes, &watched->cause, &err);
         tries++)
        if (!may_retry(watched, tries, &err)) return;
}

bool stele_attempt_job(const stele_attempt *attempt, const stele_claim *claim, json_t *task)
{
    stele_queue *queue = attempt->settings->queue;
    watch watched = {.attempt = attempt, .claim = claim};
    stele_log("job %s: running on worker %d", claim->id, attempt->process->id);
    run(&watched, task);
    bool succeeded = watched.done && !watched.is_cancelled;
    if (succeeded && record_success(&watched, &watched.cause)) {
        succeeded = false;
        watched.strikes = blame(queue, &watched.cause);
    }
    clear_away(&watched); /* First, since a full disk may need the room to record a failure. */
    stele_log("job %s: %s", claim->id,
              succeeded              ? "done"
              : watched.is_cancelled ? "stopped"
                                     : watched.cause.detail);
    if (!succeeded && !watched.is_cancelled) record_failure(&watched);
    stele_claim_drop(queue, claim);
    return succeeded || watched.is_cancelled || watched.strikes == STELE_MAX_STRIKES;
}

void stele_attempt_errand(const stele_attempt *attempt, json_t *task, stele_errand_end *end,
                          void *context)
{
    watch watched = {.attempt = attempt,
                     .kill_time = g_get_monotonic_time() + ERRAND_SECONDS * G_TIME_SPAN_SECOND};
    run(&watched, task);
    end(context, watched.done, attempt->process->outputs, watched.done ? NULL : &watched.cause);
    clear_away(&watched);
}
