#include "server/jobs/claims.h"

#include "engine/kinds.h"
#include "server/jobs/blobs.h"
#include "server/jobs/internal.h"
#include "server/jobs/needs.h"

/* The first job of each line, in the order of their turns. It costs one look into an index for each
 * line, however long they are. */
#define HEADS_OF_LINES                                                                             \
    "SELECT head.id, head.status, head.owner, head.kind, head.needs FROM tallies AS line"          \
    " JOIN jobs AS head ON head.id = (SELECT id FROM jobs WHERE status = 'accepted'"               \
    "  AND owner = line.owner AND kind = line.kind AND needs = line.needs"                         \
    "  AND COALESCE(deadline, $1) >= $1 ORDER BY priority DESC, queued, id LIMIT 1)"               \
    " LEFT JOIN (SELECT owner, kind, SUM(jobs) AS jobs, MAX(latest) AS latest FROM tallies"        \
    "  WHERE status = 'running' GROUP BY owner, kind) AS share"                                    \
    "  ON share.owner = line.owner AND share.kind = line.kind"                                     \
    " WHERE line.status = 'accepted' AND line.jobs > 0"                                            \
    " ORDER BY COALESCE(share.jobs, 0), COALESCE(share.latest, 0), head.priority DESC,"            \
    "  head.queued"

static bool can_run(stele_claimant claimant, const json_t *job)
{
    stele_kind kind = stele_kind_find(stele_row_text(job, "kind"));
    return kind < STELE_KINDS && claimant.kinds & 1U << kind &&
           stele_needs_are_met(stele_row_text(job, "needs"), claimant.has_gpu);
}

static const json_t *select_next(stele_transaction *transaction, stele_claimant claimant)
{
    const json_t *heads =
        stele_sql(transaction, HEADS_OF_LINES, "[I]", stele_transaction_time(transaction));
    for (size_t i = 0; i < json_array_size(heads); i++)
        if (can_run(claimant, json_array_get(heads, i))) return json_array_get(heads, i);
    return NULL;
}

bool stele_queue_has_waiting(stele_queue *queue, stele_claimant claimant)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    bool found = select_next(transaction, claimant);
    return !stele_transaction_end(transaction, &(stele_error){0}) && found;
}

static json_t *start_job(stele_queue *queue, stele_transaction *transaction, const json_t *job,
                         stele_claim *claim)
{
    g_strlcpy(claim->id, stele_row_text(job, "id"), sizeof claim->id);
    stele_job_move(transaction, job, STELE_JOB_RUNNING, NULL);
    const json_t *row =
        stele_sql_row(transaction,
                      "UPDATE jobs SET fence = fence + 1, daemon = $2, lease = $3 WHERE id = $1"
                      " RETURNING fence, options, backbone",
                      "[s, s, I]", claim->id, queue->folder->name,
                      stele_transaction_time(transaction) + queue->settings.lease);
    claim->fence = stele_row_integer(row, "fence");
    const json_t *files = stele_sql(
        transaction,
        "SELECT role, name, hash FROM files WHERE job = $1 AND direction = 'in' ORDER BY ordinal",
        "[s]", claim->id);
    return json_pack("{s:s, s:o?, s:s, s:o?}", "kind", stele_row_text(job, "kind"), "options",
                     json_loads(stele_row_text(row, "options"), 0, NULL), "backbone",
                     stele_row_text(row, "backbone"), "files", json_deep_copy(files));
}

stele_status stele_queue_claim(stele_queue *queue, stele_claimant claimant, stele_claim *claim,
                               json_t **task, stele_error *err)
{
    /* Synced, or a database that restarts could give the same fence twice. */
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE);
    const json_t *job = select_next(transaction, claimant);
    *claim = (stele_claim){0};
    *task = job ? start_job(queue, transaction, job, claim) : NULL;
    stele_status status = stele_queue_commit(queue, transaction, err);
    if (status) g_clear_pointer(task, json_decref);
    if (!*task) return status;
    g_mutex_lock(&queue->claiming);
    g_array_append_val(queue->claims, *claim);
    g_mutex_unlock(&queue->claiming);
    return STELE_OK;
}

void stele_claim_drop(stele_queue *queue, const stele_claim *claim)
{
    g_mutex_lock(&queue->claiming);
    for (unsigned i = queue->claims->len; i-- > 0;) {
        const stele_claim *held = &g_array_index(queue->claims, stele_claim, i);
        if (held->fence == claim->fence && g_str_equal(held->id, claim->id))
            g_array_remove_index_fast(queue->claims, i);
    }
    g_mutex_unlock(&queue->claiming);
}

#define WHERE_CLAIMED " WHERE id = $1 AND fence = $2 AND status = 'running'"

void stele_claims_renew(stele_queue *queue)
{
    g_mutex_lock(&queue->claiming);
    g_autoptr(GArray) claims = g_array_copy(queue->claims);
    g_mutex_unlock(&queue->claiming);
    int64_t now = g_get_monotonic_time();
    if (!claims->len || now - queue->renewed < queue->settings.lease / 4) return;

    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE_UNSYNCED);
    for (unsigned i = 0; i < claims->len; i++) {
        const stele_claim *claim = &g_array_index(claims, stele_claim, i);
        stele_sql(transaction, "UPDATE jobs SET lease = $3" WHERE_CLAIMED, "[s, I, I]", claim->id,
                  claim->fence, stele_transaction_time(transaction) + queue->settings.lease);
    }
    if (!stele_transaction_end(transaction, &(stele_error){0})) queue->renewed = now;
}

bool stele_claim_has_lapsed(stele_queue *queue, const stele_claim *claim)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    bool holds = stele_sql_row(transaction, "SELECT id FROM jobs" WHERE_CLAIMED, "[s, I]",
                               claim->id, claim->fence);
    return !stele_transaction_end(transaction, &(stele_error){0}) && !holds;
}

void stele_claim_progress(stele_queue *queue, const stele_claim *claim,
                          const stele_job_progress *progress)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE_UNSYNCED);
    if (stele_sql_row(transaction,
                      "UPDATE jobs SET stage = $3, done = $4, total = $5" WHERE_CLAIMED
                      " RETURNING id",
                      "[s, I, s, i, i]", claim->id, claim->fence, progress->stage, progress->done,
                      progress->total))
        stele_news_post(transaction, claim->id);
    stele_queue_commit(queue, transaction, &(stele_error){0});
}

typedef struct {
    const stele_claim *claim;
    const stele_job_file *files;
    size_t count;
    bool needs_review;
} success;

static void record_success(stele_transaction *transaction, void *context)
{
    const success *done = context;
    const json_t *job = stele_sql_row(
        transaction,
        "UPDATE jobs SET needs_review = $3" WHERE_CLAIMED " RETURNING " STELE_JOB_KEY_COLUMNS,
        "[s, I, i]", done->claim->id, done->claim->fence, done->needs_review);
    if (!job) return;
    stele_job_attach(transaction, done->claim->id, STELE_OUTPUT, done->files, done->count);
    stele_job_move(transaction, job, STELE_JOB_SUCCESSFUL, NULL);
}

stele_status stele_claim_succeed(stele_queue *queue, const stele_claim *claim,
                                 const stele_job_file *files, size_t count, bool needs_review,
                                 stele_error *err)
{
    success done = {claim, files, count, needs_review};
    return stele_blobs_store(queue, files, count, record_success, &done, err);
}

stele_status stele_claim_fail(stele_queue *queue, const stele_claim *claim, stele_strikes strikes,
                              const stele_error *cause, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE);
    const json_t *job = stele_sql_row(transaction,
                                      "UPDATE jobs SET strikes = strikes + $3" WHERE_CLAIMED
                                      " RETURNING strikes, " STELE_JOB_KEY_COLUMNS,
                                      "[s, I, i]", claim->id, claim->fence, (int)strikes);
    json_int_t total = stele_row_integer(job, "strikes");
    /* So it holds up no others, and is not always the one in the way of an outside killer. */
    if (strikes && total >= STELE_CRASHED)
        stele_sql(transaction, "UPDATE jobs SET queued = $2 WHERE id = $1", "[s, I]", claim->id,
                  stele_transaction_time(transaction));
    if (total >= STELE_MAX_STRIKES)
        stele_job_move(transaction, job, STELE_JOB_FAILED, cause);
    else if (job)
        stele_job_move(transaction, job, STELE_JOB_ACCEPTED, NULL);
    return stele_queue_commit(queue, transaction, err);
}
