#include "server/jobs/ledger.h"

#include <unistd.h>

stele_database *stele_ledger_begin(stele_queue *queue)
{
    g_mutex_lock(&queue->lock);
    stele_database_begin(queue->database);
    return queue->database;
}

void stele_ledger_attach(stele_queue *queue, const char *id, const char *direction,
                         const stele_job_file *files, size_t count)
{
    stele_error failure = {0};
    for (size_t i = 0; i < count; i++) {
        const stele_job_file *file = &files[i];
        if (stele_blob_adopt(queue->folder, file->path, file->hash, &failure)) break;
        g_ptr_array_add(queue->doubtful, g_strdup(file->hash));
        stele_sql(queue->database,
                  "INSERT INTO files (job, direction, ordinal, role, name, media_type, hash)"
                  " VALUES ($1, $2, $3, $4, $5, $6, $7)",
                  "[s, s, i, s, s?, s?, s]", id, direction, (int)i, file->role, file->name,
                  file->media_type, file->hash);
    }
    if (failure.status || stele_blobs_sync(queue->folder, &failure))
        stele_database_abort(queue->database, &failure);
}

void stele_ledger_detach(stele_queue *queue, const char *id)
{
    const json_t *rows =
        stele_sql(queue->database, "DELETE FROM files WHERE job = $1 RETURNING hash", "[s]", id);
    for (size_t i = 0; i < json_array_size(rows); i++)
        g_ptr_array_add(queue->doubtful, g_strdup(stele_row_text(json_array_get(rows, i), "hash")));
}

/* A blob goes only on the database's word that no job has it. One missed here goes at the next
 * start. */
static void delete_if_unused(stele_queue *queue, const char *hash)
{
    stele_error ignored;
    stele_database_begin(queue->database);
    const json_t *users =
        stele_sql(queue->database, "SELECT job FROM files WHERE hash = $1 LIMIT 1", "[s]", hash);
    if (stele_database_end(queue->database, &ignored) || json_array_size(users)) return;
    g_autofree char *path = stele_blob_path(queue->folder, hash);
    unlink(path);
}

stele_status stele_ledger_end(stele_queue *queue, stele_error *err)
{
    stele_status status = stele_database_end(queue->database, err);
    for (unsigned i = 0; i < queue->doubtful->len; i++)
        delete_if_unused(queue, queue->doubtful->pdata[i]);
    g_ptr_array_set_size(queue->doubtful, 0);
    g_mutex_unlock(&queue->lock);
    return status;
}

stele_status stele_ledger_end_change(stele_queue *queue, stele_error *err)
{
    stele_status status = stele_ledger_end(queue, err);
    if (!status) queue->listener.changed(queue->listener.context);
    return status;
}
