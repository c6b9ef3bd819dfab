/* The queue as workers use it. */
#include "api/problem.h"
#include "server/jobs/ledger.h"

static json_t *describe_task(stele_queue *queue, const json_t *job)
{
    const json_t *rows = stele_sql(
        queue->database,
        "SELECT role, name, hash FROM files WHERE job = $1 AND direction = 'in' ORDER BY ordinal",
        "[s]", stele_row_text(job, "id"));
    return json_pack("{s:s, s:o, s:s, s:o}", "kind", stele_row_text(job, "kind"), "options",
                     json_loads(stele_row_text(job, "options"), 0, NULL), "backbone",
                     stele_row_text(job, "backbone"), "files", json_deep_copy(rows));
}

bool stele_queue_has_waiting(stele_queue *queue, stele_kind kind)
{
    stele_error ignored;
    const json_t *rows = stele_sql(stele_ledger_begin(queue),
                                   "SELECT id FROM jobs WHERE status = 'accepted' AND (kind = "
                                   "'restore') = ($1 = 'restore') LIMIT 1",
                                   "[s]", stele_kind_names[kind]);
    bool found = json_array_size(rows);
    return !stele_ledger_end(queue, &ignored) && found;
}

stele_status stele_queue_claim(stele_queue *queue, stele_kind kind, stele_claim *claim,
                               json_t **task, stele_error *err)
{
    stele_database *database = stele_ledger_begin(queue);
    const json_t *rows = stele_sql(
        database,
        "UPDATE jobs SET status = 'running', started = $1, fence = fence + 1 WHERE id ="
        " (SELECT id FROM jobs WHERE status = 'accepted' AND (kind = 'restore') = ($2 = 'restore')"
        " ORDER BY created, id LIMIT 1) RETURNING id, kind, fence, options, backbone",
        "[I, s]", (json_int_t)g_get_real_time(), stele_kind_names[kind]);
    const json_t *job = json_array_get(rows, 0);
    g_strlcpy(claim->id, stele_row_text(job, "id"), sizeof claim->id);
    claim->fence = stele_row_integer(job, "fence");
    *task = job ? describe_task(queue, job) : NULL;

    stele_status status = stele_ledger_end(queue, err);
    if (status) g_clear_pointer(task, json_decref);
    return status;
}

/* The job's row, or NULL if the claim has lapsed. */
static const json_t *claimed_job(stele_queue *queue, const stele_claim *claim)
{
    const json_t *rows =
        stele_sql(queue->database,
                  "SELECT crashes FROM jobs WHERE id = $1 AND fence = $2 AND status = 'running'",
                  "[s, I]", claim->id, (json_int_t)claim->fence);
    return json_array_get(rows, 0);
}

bool stele_queue_has_lapsed(stele_queue *queue, const stele_claim *claim)
{
    stele_error ignored;
    stele_ledger_begin(queue);
    bool holds = claimed_job(queue, claim);
    return !stele_ledger_end(queue, &ignored) && !holds;
}

void stele_queue_progress(stele_queue *queue, const stele_claim *claim,
                          const stele_job_progress *progress)
{
    stele_error ignored;
    stele_ledger_begin(queue);
    if (claimed_job(queue, claim))
        g_hash_table_replace(queue->progress, g_strdup(claim->id),
                             g_memdup2(progress, sizeof *progress));
    stele_ledger_end(queue, &ignored);
}

stele_status stele_queue_succeed(stele_queue *queue, const stele_claim *claim,
                                 const stele_job_file *files, size_t count, bool needs_review,
                                 stele_error *err)
{
    stele_database *database = stele_ledger_begin(queue);
    if (!claimed_job(queue, claim)) return stele_ledger_end(queue, err);
    stele_ledger_attach(queue, claim->id, "out", files, count);
    stele_sql(database,
              "UPDATE jobs SET status = 'successful', finished = $2, needs_review = $3"
              " WHERE id = $1",
              "[s, I, i]", claim->id, (json_int_t)g_get_real_time(), needs_review);
    g_hash_table_remove(queue->progress, claim->id);
    return stele_ledger_end_change(queue, err);
}

stele_status stele_queue_fail(stele_queue *queue, const stele_claim *claim,
                              const stele_error *cause, stele_error *err)
{
    json_auto_t *packed = stele_error_pack(cause);
    g_autofree char *error = json_dumps(packed, JSON_COMPACT);
    stele_database *database = stele_ledger_begin(queue);
    const json_t *job = claimed_job(queue, claim);
    if (!job) return stele_ledger_end(queue, err);

    bool crashed = cause->status == STELE_ERR_CRASH;
    int crashes = (int)stele_row_integer(job, "crashes") + crashed;
    if (crashed && crashes < STELE_MAX_CRASHES)
        stele_sql(database,
                  "UPDATE jobs SET status = 'accepted', crashes = $2, started = NULL WHERE id = $1",
                  "[s, i]", claim->id, crashes);
    else
        stele_sql(database,
                  "UPDATE jobs SET status = 'failed', crashes = $2, finished = $3, error = $4"
                  " WHERE id = $1",
                  "[s, i, I, s]", claim->id, crashes, (json_int_t)g_get_real_time(), error);
    g_hash_table_remove(queue->progress, claim->id);
    return stele_ledger_end_change(queue, err);
}
