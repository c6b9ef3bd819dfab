/* Opening the queue, and the changes that clients make to it. */
#include "server/jobs/blobs.h"
#include "server/jobs/claims.h"
#include "server/jobs/internal.h"
#include "server/jobs/needs.h"
#include "server/jobs/outbox.h"
#include "server/jobs/schema.h"

enum { TIMEKEEPING_MICROSECONDS = 250000, SWEEPING_SECONDS = 5 };

/* By default new jobs leave a twentieth of the disk, but no more than this. */
static const int64_t MOST_RESERVE = 1L << 30;

/* This daemon has the folder's lock, so the last one to have it is dead. */
static stele_status recover(stele_queue *queue, stele_error *err)
{
    bool is_alone = !stele_queue_is_shared(queue);
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE);
    const json_t *left = stele_sql(transaction,
                                   "SELECT " STELE_JOB_KEY_COLUMNS " FROM jobs"
                                   " WHERE status = 'running' AND (daemon = $1 OR $2 = 1)",
                                   "[s, i]", queue->folder->name, is_alone);
    for (size_t i = 0; i < json_array_size(left); i++)
        stele_job_move(transaction, json_array_get(left, i), STELE_JOB_ACCEPTED, NULL);
    if (is_alone && !queue->store.s3) stele_sql(transaction, "UPDATE holds SET due = 0", "[]");
    /* The database may go away before the timekeeper's first look. */
    queue->last_look = stele_transaction_time(transaction);
    return stele_transaction_end(transaction, err);
}

stele_status stele_queue_open(stele_queue **out, const stele_folder *folder,
                              stele_queue_settings settings, stele_error *err)
{
    stele_queue *queue = *out = g_new(stele_queue, 1);
    *queue = (stele_queue){.folder = folder, .settings = settings, .store.folder = folder};
    queue->claims = g_array_new(FALSE, FALSE, sizeof(stele_claim));
    g_mutex_init(&queue->claiming);
    stele_status status =
        settings.store ? stele_s3_open(&queue->store.s3, settings.store, err) : STELE_OK;
    stele_store_trim(&queue->store, 0); /* Copies are not synced, so a power cut may spoil them. */
    if (status || stele_schema_open_own(&queue->database, folder->root, settings.database, err) ||
        stele_pairing_check(queue, err) || recover(queue, err)) {
        g_clear_pointer(out, stele_queue_close);
        return err->status;
    }
    stele_news_start(queue);
    queue->timekeeper =
        stele_ticker_start("timekeeper", MIN(TIMEKEEPING_MICROSECONDS, settings.lease / 4),
                           stele_upkeep_keep_time, queue);
    queue->sweeper = stele_ticker_start("sweeper", SWEEPING_SECONDS * G_TIME_SPAN_SECOND,
                                        stele_upkeep_sweep, queue);
    return STELE_OK;
}

void stele_queue_close(stele_queue *queue)
{
    if (!queue) return;
    queue->is_closing = true;
    stele_ticker_stop(queue->sweeper);
    stele_ticker_stop(queue->timekeeper);
    stele_news_stop(queue);
    stele_database_close(queue->database);
    stele_s3_close(queue->store.s3);
    g_array_unref(queue->claims);
    g_mutex_clear(&queue->claiming);
    g_free(queue);
}

stele_database *stele_queue_database(const stele_queue *queue)
{
    return queue->database;
}

bool stele_queue_is_shared(const stele_queue *queue)
{
    return queue->settings.database;
}

bool stele_queue_is_short_of_disk(const stele_queue *queue)
{
    stele_disk_space room = stele_folder_space(queue->folder);
    int64_t wanted = queue->settings.min_free;
    return room.free < (wanted < 0 ? MIN(room.whole / 20, MOST_RESERVE) : wanted);
}

stele_status stele_queue_check_disk(const stele_queue *queue, stele_error *err)
{
    if (!stele_queue_is_short_of_disk(queue)) return STELE_OK;
    return stele_fail(err, STELE_ERR_FULL, NULL,
                      "the service's disk is nearly full; deleting old jobs makes room");
}

static void require_room(const stele_queue *queue, stele_transaction *transaction,
                         const char *owner)
{
    stele_error full;
    if (stele_queue_check_disk(queue, &full))
        stele_transaction_fail(transaction, full.status, NULL, "%s", full.detail);
    json_int_t most = queue->settings.max_queued;
    const json_t *tally = stele_sql_row(
        transaction,
        "SELECT SUM(jobs) AS waiting FROM tallies WHERE status = 'accepted' AND owner = $1", "[s]",
        owner);
    if (most && stele_row_integer(tally, "waiting") >= most)
        stele_transaction_fail(transaction, STELE_ERR_BUSY, NULL,
                               "the queue is full: at most %lld of your jobs may wait", most);
}

stele_status stele_queue_check_room(stele_queue *queue, const char *owner, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    require_room(queue, transaction, owner);
    return stele_transaction_end(transaction, err);
}

typedef struct {
    stele_queue *queue;
    const stele_new_job *new_job;
    stele_job job;
} addition;

static const json_t *select_repeated(stele_transaction *transaction, const stele_new_job *new_job)
{
    if (!new_job->idempotency_key) return NULL;
    const json_t *row =
        stele_sql_row(transaction, "SELECT * FROM jobs WHERE owner = $1 AND idempotency_key = $2",
                      "[s, s]", new_job->owner, new_job->idempotency_key);
    if (row && g_strcmp0(stele_row_text(row, "fingerprint"), new_job->fingerprint) != 0)
        stele_transaction_fail(transaction, STELE_ERR_OPTION, "Idempotency-Key",
                               "this Idempotency-Key was used for a different request");
    return row;
}

stele_status stele_queue_find_repeated(stele_queue *queue, const stele_new_job *new_job,
                                       stele_job *job, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    const json_t *row = select_repeated(transaction, new_job);
    stele_job found = stele_job_from_row(queue, row);
    if (stele_transaction_end(transaction, err)) return err->status;
    *job = found;
    return STELE_OK;
}

static const json_t *insert_job(stele_transaction *transaction, const addition *added)
{
    const stele_new_job *new_job = added->new_job;
    g_autofree char *id = g_uuid_string_random(), *needs = stele_needs_of(new_job);
    g_autofree char *options = json_dumps(new_job->options, JSON_COMPACT);
    require_room(added->queue, transaction, new_job->owner);
    const json_t *row = stele_sql_row(
        transaction,
        "INSERT INTO jobs (id, kind, owner, status, options, needs, backbone, priority, created,"
        " queued, deadline, lifetime, idempotency_key, fingerprint)"
        " VALUES ($1, $2, $3, 'accepted', $4, $5, $6, $7, $8, $8, NULLIF($9, 0), NULLIF($10, 0),"
        " $11, $12) RETURNING *",
        "[s, s, s, s, s, s?, i, I, I, I, s?, s?]", id, stele_kind_names[new_job->kind],
        new_job->owner, options, needs, new_job->backbone, new_job->priority,
        stele_transaction_time(transaction), (json_int_t)new_job->deadline,
        (json_int_t)new_job->lifetime, new_job->idempotency_key, new_job->fingerprint);
    stele_job_attach(transaction, id, STELE_INPUT, new_job->files, new_job->file_count);
    if (new_job->webhook)
        stele_outbox_add(transaction, id, new_job->owner, new_job->webhook, new_job->receiver);
    stele_job_enter(transaction, row);
    return row;
}

static void record_job(stele_transaction *transaction, void *context)
{
    addition *added = context;
    const json_t *row = select_repeated(transaction, added->new_job);
    added->job = stele_job_from_row(added->queue, row ? row : insert_job(transaction, added));
}

stele_status stele_queue_add(stele_queue *queue, const stele_new_job *new_job, stele_job *job,
                             stele_error *err)
{
    addition added = {queue, .new_job = new_job};
    if (stele_blobs_store(queue, new_job->files, new_job->file_count, record_job, &added, err))
        return err->status;
    *job = added.job;
    return STELE_OK;
}

stele_status stele_queue_cancel(stele_queue *queue, const char *owner, const char *id,
                                stele_job *job, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE);
    const json_t *row = stele_job_select(transaction, owner, id);
    if (!stele_row_integer(row, "finished"))
        stele_job_move(transaction, row, STELE_JOB_DISMISSED, NULL);
    stele_job after = stele_job_from_row(queue, stele_job_select(transaction, owner, id));
    if (stele_queue_commit(queue, transaction, err)) return err->status;
    *job = after;
    return STELE_OK;
}

stele_status stele_queue_delete(stele_queue *queue, const char *owner, const char *id,
                                stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE);
    stele_job_erase(transaction, stele_job_select(transaction, owner, id));
    if (stele_queue_commit(queue, transaction, err)) return err->status;
    stele_blobs_collect(queue);
    return STELE_OK;
}
