/* What happens to jobs as time passes. Every daemon sees to it, so none is special. */
#include "server/jobs/blobs.h"
#include "server/jobs/internal.h"
#include "server/log.h"

enum { AT_ONCE = 100, COPY_SECONDS = 600, COPY_SECONDS_WHEN_SHORT = 10 };

typedef void job_action(stele_transaction *transaction, const json_t *job);

/* Acts on some of the jobs that meet a condition on $1, a time that 0 leaves to the database. It
 * looks before it takes a turn to write, and keeps that turn short. Returns whether it did any. */
static bool act_on(stele_queue *queue, const char *condition, json_int_t time, job_action *act,
                   stele_error *err)
{
    g_autofree char *sql = g_strdup_printf(
        "SELECT " STELE_JOB_KEY_COLUMNS " FROM jobs WHERE %s LIMIT %d", condition, AT_ONCE);
    for (stele_access access = STELE_READ; access <= STELE_WRITE; access++) {
        stele_transaction *transaction = stele_transaction_begin(queue->database, access);
        const json_t *jobs =
            stele_sql(transaction, sql, "[I]", time ? time : stele_transaction_time(transaction));
        size_t found = json_array_size(jobs);
        for (size_t i = 0; access == STELE_WRITE && i < found; i++)
            act(transaction, json_array_get(jobs, i));
        if (stele_transaction_end(transaction, err) || !found) return false;
    }
    return true;
}

static void put_back(stele_transaction *transaction, const json_t *job)
{
    stele_log("job %s: its lease ran out", stele_row_text(job, "id"));
    stele_job_move(transaction, job, STELE_JOB_ACCEPTED, NULL);
}

static void fail_overdue(stele_transaction *transaction, const json_t *job)
{
    stele_error cause;
    stele_fail(&cause, STELE_ERR_DEADLINE, "deadline", "the deadline passed while the job was %s",
               g_str_equal(stele_row_text(job, "status"), "running") ? "running" : "waiting");
    stele_job_move(transaction, job, STELE_JOB_FAILED, &cause);
}

static stele_status read_clock(int64_t *now, stele_queue *queue, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    *now = stele_transaction_time(transaction);
    return stele_transaction_end(transaction, err);
}

/* While the database was away, no daemon could renew its leases. Each gets the time to do so. */
static void end_leases(stele_queue *queue)
{
    stele_error ignored;
    int64_t now = 0, lease = queue->settings.lease;
    if (read_clock(&now, queue, &ignored)) return;
    if (now - queue->last_look > MAX(lease / 2, G_TIME_SPAN_SECOND)) queue->last_outage = now;
    queue->last_look = now;
    if (now >= queue->last_outage + lease)
        act_on(queue, "status = 'running' AND lease < $1", now, put_back, &ignored);
}

void stele_upkeep_keep_time(void *context)
{
    stele_queue *queue = context;
    stele_error ignored; /* The next tick tries again. */
    do {
        stele_claims_renew(queue);
        end_leases(queue);
    } while (act_on(queue, "deadline < $1 AND finished IS NULL", 0, fail_overdue, &ignored) &&
             !queue->is_closing);
}

stele_status stele_queue_expire(stele_queue *queue, int64_t now, stele_error *err)
{
    int64_t retention = queue->settings.retention;
    err->status = STELE_OK;
    while (!queue->is_closing &&
           (stele_blobs_collect(queue) ||
            act_on(queue, "finished + lifetime <= $1", now, stele_job_erase, err) ||
            (retention && act_on(queue, "finished <= $1", now - retention, stele_job_erase, err))))
        continue;
    return err->status;
}

void stele_upkeep_sweep(void *context)
{
    stele_queue *queue = context;
    stele_error err;
    stele_store_trim(&queue->store,
                     stele_queue_is_short_of_disk(queue) ? COPY_SECONDS_WHEN_SHORT : COPY_SECONDS);
    /* A daemon whose own clock is wrong must not delete everyone's jobs. */
    int64_t now = 0;
    if (read_clock(&now, queue, &err) || stele_queue_expire(queue, now, &err))
        stele_log("cannot delete expired jobs: %s", err.detail);
}
