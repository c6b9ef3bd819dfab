#include "server/jobs/internal.h"

#include "api/problem.h"
#include "server/jobs/blobs.h"
#include "server/jobs/outbox.h"

static void tally(stele_transaction *transaction, const json_t *job, const char *status, int change)
{
    stele_sql(transaction,
              "INSERT INTO tallies VALUES ($1, $2, $3, $4, $5, $6)"
              " ON CONFLICT (status, owner, kind, needs) DO UPDATE SET jobs = tallies.jobs + $5,"
              " latest = CASE WHEN $5 > 0 THEN $6 ELSE tallies.latest END",
              "[s, s, s, s, i, I]", status, stele_row_text(job, "owner"),
              stele_row_text(job, "kind"), stele_row_text(job, "needs"), change,
              stele_transaction_time(transaction));
}

void stele_job_enter(stele_transaction *transaction, const json_t *job)
{
    tally(transaction, job, stele_row_text(job, "status"), 1);
    stele_news_post(transaction, stele_row_text(job, "id"));
}

void stele_job_move(stele_transaction *transaction, const json_t *job, stele_job_status to,
                    const stele_error *cause)
{
    json_auto_t *packed = cause ? stele_error_pack(cause) : NULL;
    g_autofree char *error = packed ? json_dumps(packed, JSON_COMPACT) : NULL;
    const char *id = stele_row_text(job, "id"), *status = stele_job_status_names[to];
    stele_sql(
        transaction,
        "UPDATE jobs SET status = $2, error = $3, stage = NULL, done = NULL, total = NULL,"
        " started = CASE $2 WHEN 'accepted' THEN NULL WHEN 'running' THEN $4 ELSE started END,"
        " finished = CASE WHEN $2 IN ('accepted', 'running') THEN NULL ELSE $4 END"
        " WHERE id = $1",
        "[s, s, s?, I]", id, status, error, stele_transaction_time(transaction));
    tally(transaction, job, stele_row_text(job, "status"), -1);
    tally(transaction, job, status, 1);
    if (to != STELE_JOB_ACCEPTED && to != STELE_JOB_RUNNING)
        stele_outbox_release(transaction, id, status);
    stele_news_post(transaction, id);
}

void stele_job_erase(stele_transaction *transaction, const json_t *job)
{
    const char *id = stele_row_text(job, "id");
    const json_t *files =
        stele_sql(transaction, "DELETE FROM files WHERE job = $1 RETURNING hash", "[s]", id);
    for (size_t i = 0; i < json_array_size(files); i++)
        stele_blob_release(transaction, stele_row_text(json_array_get(files, i), "hash"));
    stele_sql(transaction, "DELETE FROM jobs WHERE id = $1", "[s]", id);
    stele_outbox_release(transaction, id, stele_job_status_names[STELE_JOB_DISMISSED]);
    tally(transaction, job, stele_row_text(job, "status"), -1);
    stele_news_post(transaction, id);
}

void stele_job_attach(stele_transaction *transaction, const char *id, stele_direction direction,
                      const stele_job_file *files, size_t count)
{
    for (size_t i = 0; i < count; i++)
        stele_sql(transaction,
                  "INSERT INTO files (job, direction, ordinal, role, name, media_type, hash, size)"
                  " VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
                  "[s, s, i, s, s?, s?, s, I]", id, direction == STELE_INPUT ? "in" : "out", (int)i,
                  files[i].role, files[i].name, files[i].media_type, files[i].hash,
                  (json_int_t)files[i].size);
}

stele_status stele_queue_commit(stele_queue *queue, stele_transaction *transaction,
                                stele_error *err)
{
    stele_status status = stele_transaction_end(transaction, err);
    if (!status) stele_ticker_wake(queue->newsreader);
    return status;
}
