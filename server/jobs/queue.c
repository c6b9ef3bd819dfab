/* The queue as clients use it. The workers' side is in claims.c. */
#include "server/jobs/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "api/problem.h"
#include "server/jobs/ledger.h"
#include "server/jobs/schema.h"

/* The last daemon's end, however it came, is not counted against the jobs that it was running. */
static stele_status recover(stele_queue *queue, stele_error *err)
{
    stele_database *database = stele_ledger_begin(queue);
    stele_sql(database,
              "UPDATE jobs SET status = 'accepted', started = NULL WHERE status = 'running'", "[]");
    g_ptr_array_extend_and_steal(queue->doubtful, stele_blobs_list(queue->folder));
    return stele_ledger_end(queue, err);
}

stele_status stele_queue_open(stele_queue **out, const stele_folder *folder,
                              stele_queue_listener listener, stele_error *err)
{
    stele_queue *queue = g_new(stele_queue, 1);
    *queue = (stele_queue){
        .folder = folder,
        .listener = listener,
        .progress = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .doubtful = g_ptr_array_new_with_free_func(g_free),
    };
    g_mutex_init(&queue->lock);
    *out = queue;
    if (!stele_database_open(&queue->database, folder->database, err) &&
        !stele_schema_migrate(queue->database, err) && !recover(queue, err))
        return STELE_OK;
    g_clear_pointer(out, stele_queue_close);
    return err->status;
}

void stele_queue_close(stele_queue *queue)
{
    if (!queue) return;
    stele_database_close(queue->database);
    g_ptr_array_unref(queue->doubtful);
    g_hash_table_unref(queue->progress);
    g_mutex_clear(&queue->lock);
    g_free(queue);
}

static stele_job read_job(const stele_queue *queue, const json_t *row)
{
    stele_job job = {
        .created = stele_row_integer(row, "created"),
        .started = stele_row_integer(row, "started"),
        .finished = stele_row_integer(row, "finished"),
        .needs_review = stele_row_integer(row, "needs_review"),
    };
    g_strlcpy(job.id, stele_row_text(row, "id"), sizeof job.id);
    g_strlcpy(job.kind, stele_row_text(row, "kind"), sizeof job.kind);
    g_strlcpy(job.backbone, stele_row_text(row, "backbone"), sizeof job.backbone);
    for (int i = 0; stele_job_status_names[i]; i++)
        if (g_str_equal(stele_job_status_names[i], stele_row_text(row, "status"))) job.status = i;

    int64_t lifetime = stele_row_integer(row, "lifetime");
    if (job.finished && lifetime) job.expires = job.finished + lifetime;

    const stele_job_progress *progress = g_hash_table_lookup(queue->progress, job.id);
    if (progress && job.status == STELE_JOB_RUNNING) job.progress = *progress;

    json_auto_t *error = json_loads(stele_row_text(row, "error"), 0, NULL);
    if (error) stele_error_unpack(&job.error, error);
    return job;
}

/* An unknown id fails the transaction. */
static stele_job select_job(stele_queue *queue, const char *id)
{
    const json_t *rows = stele_sql(queue->database, "SELECT * FROM jobs WHERE id = $1", "[s]", id);
    if (!json_array_size(rows)) {
        stele_error absent;
        stele_fail(&absent, STELE_ERR_ABSENT, NULL,
                   "there is no job %s; it may have been deleted, or have expired", id);
        stele_database_abort(queue->database, &absent);
    }
    return read_job(queue, json_array_get(rows, 0));
}

stele_status stele_queue_add(stele_queue *queue, const stele_order *order, stele_job *job,
                             stele_error *err)
{
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *options = json_dumps(order->options, JSON_COMPACT);
    stele_database *database = stele_ledger_begin(queue);
    stele_sql(database,
              "INSERT INTO jobs (id, kind, owner, status, options, device, backbone, created,"
              " lifetime) VALUES ($1, $2, '', 'accepted', $3, $4, $5, $6, $7)",
              "[s, s, s, s, s?, I, o]", id, stele_kind_names[order->kind], options, order->device,
              order->backbone, (json_int_t)g_get_real_time(),
              order->lifetime ? json_integer(order->lifetime) : json_null());
    stele_ledger_attach(queue, id, "in", order->files, order->file_count);
    *job = select_job(queue, id);
    return stele_ledger_end_change(queue, err);
}

stele_status stele_queue_find(stele_queue *queue, const char *id, stele_job *job, stele_error *err)
{
    stele_ledger_begin(queue);
    *job = select_job(queue, id);
    return stele_ledger_end(queue, err);
}

stele_status stele_queue_list(stele_queue *queue, int limit, GArray *jobs, stele_error *err)
{
    stele_database *database = stele_ledger_begin(queue);
    const json_t *rows = stele_sql(
        database, "SELECT * FROM jobs ORDER BY created DESC, id DESC LIMIT $1", "[i]", limit);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        stele_job job = read_job(queue, json_array_get(rows, i));
        g_array_append_val(jobs, job);
    }
    return stele_ledger_end(queue, err);
}

static stele_status open_output(stele_queue *queue, const stele_job *job, const char *role,
                                stele_job_output *output, stele_error *err)
{
    const json_t *rows = stele_sql(
        queue->database,
        "SELECT hash, media_type FROM files WHERE job = $1 AND direction = 'out' AND role = $2",
        "[s, s]", job->id, role);
    const json_t *file = json_array_get(rows, 0);
    if (!file && job->status == STELE_JOB_SUCCESSFUL)
        return stele_fail(err, STELE_ERR_STATE, NULL, "a job of kind %s has no %s", job->kind,
                          role);
    if (!file)
        return stele_fail(err, STELE_ERR_STATE, NULL, "the job has no %s: its status is %s%s%s",
                          role, stele_job_status_names[job->status], job->error.status ? ": " : "",
                          job->error.detail);

    g_strlcpy(output->media_type, stele_row_text(file, "media_type"), sizeof output->media_type);
    g_autofree char *path = stele_blob_path(queue->folder, stele_row_text(file, "hash"));
    output->fd = open(path, O_RDONLY | O_CLOEXEC);
    if (output->fd >= 0) return STELE_OK;
    return stele_fail(err, STELE_ERR_IO, NULL, "cannot read the job's %s: %s", role,
                      g_strerror(errno));
}

stele_status stele_queue_read(stele_queue *queue, const char *id, const char *role,
                              stele_job_output *output, stele_error *err)
{
    *output = (stele_job_output){.fd = -1};
    stele_database *database = stele_ledger_begin(queue);
    stele_job job = select_job(queue, id);
    if (open_output(queue, &job, role, output, err)) stele_database_abort(database, err);
    stele_status status = stele_ledger_end(queue, err);
    if (status && output->fd >= 0) close(output->fd);
    return status;
}

stele_status stele_queue_cancel(stele_queue *queue, const char *id, stele_error *err)
{
    stele_database *database = stele_ledger_begin(queue);
    select_job(queue, id);
    stele_sql(database,
              "UPDATE jobs SET status = 'dismissed', finished = $2"
              " WHERE id = $1 AND status IN ('accepted', 'running')",
              "[s, I]", id, (json_int_t)g_get_real_time());
    g_hash_table_remove(queue->progress, id);
    return stele_ledger_end_change(queue, err);
}

static void delete_job(stele_queue *queue, const char *id)
{
    stele_ledger_detach(queue, id);
    stele_sql(queue->database, "DELETE FROM jobs WHERE id = $1", "[s]", id);
    g_hash_table_remove(queue->progress, id);
}

stele_status stele_queue_delete(stele_queue *queue, const char *id, stele_error *err)
{
    stele_ledger_begin(queue);
    select_job(queue, id);
    delete_job(queue, id);
    return stele_ledger_end_change(queue, err);
}

stele_status stele_queue_expire(stele_queue *queue, int64_t now, stele_error *err)
{
    stele_database *database = stele_ledger_begin(queue);
    const json_t *rows = stele_sql(database, "SELECT id FROM jobs WHERE finished + lifetime <= $1",
                                   "[I]", (json_int_t)now);
    for (size_t i = 0; i < json_array_size(rows); i++)
        delete_job(queue, stele_row_text(json_array_get(rows, i), "id"));
    return stele_ledger_end(queue, err);
}
