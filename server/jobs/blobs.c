/* Files move outside transactions, since that is slow. A row in `holds` covers each move:
 *
 *   - Before a blob is put, its sender holds it, until the rows that refer to it are written.
 *   - Before one is deleted, the collector holds it, and senders wait until it has gone.
 *   - A hold that is due marks a blob that may be garbage: released, or left by a dead daemon. */
#include "server/jobs/blobs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/save.h"
#include "server/jobs/internal.h"

/* Every table that keeps blobs alive. Each needs an index on its hash. */
#define REFERRERS                                                                                  \
    "SELECT hash FROM files UNION ALL SELECT hash FROM uploads"                                    \
    " UNION ALL SELECT hash FROM collection_files"

#define COLLECTOR "collector"

enum { COLLECTED_AT_ONCE = 64, COLLECTOR_WAITS = 100, COLLECTOR_WAIT_MICROSECONDS = 20000 };
static const int64_t SENDING_TIME = G_TIME_SPAN_DAY;
static const int64_t DELETING_TIME = G_TIME_SPAN_SECOND * STELE_S3_DELETE_SECONDS * 4;

static bool is_referred_to(stele_transaction *transaction, const char *hash)
{
    return stele_sql_row(transaction,
                         "SELECT hash FROM (" REFERRERS ") AS referrers WHERE hash = $1 LIMIT 1",
                         "[s]", hash);
}

static void hold(stele_transaction *transaction, const char *hash, const char *holder,
                 json_int_t due)
{
    stele_sql(transaction, "INSERT INTO holds VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
              "[s, s, I]", hash, holder, due);
}

void stele_blob_release(stele_transaction *transaction, const char *hash)
{
    hold(transaction, hash, "", 0);
}

typedef struct {
    stele_queue *queue;
    const stele_job_file *files;
    size_t count;
    const char *holder;
    GHashTable *stored; /* The hashes that something refers to already. */
} delivery;

static stele_status hold_all(const delivery *sent, stele_error *err)
{
    stele_transaction *transaction =
        stele_transaction_begin(sent->queue->database, STELE_WRITE_UNSYNCED);
    json_int_t now = stele_transaction_time(transaction);
    g_hash_table_remove_all(sent->stored);
    for (size_t i = 0; i < sent->count; i++) {
        const stele_job_file *file = &sent->files[i];
        if (is_referred_to(transaction, file->hash))
            g_hash_table_add(sent->stored, (void *)file->hash);
        else if (!file->path || !stele_is_hash(file->hash))
            stele_transaction_fail(transaction, STELE_ERR_INPUT, file->role,
                                   "the file %s is no longer stored", file->hash);
        if (stele_sql_row(transaction,
                          "SELECT due FROM holds WHERE hash = $1 AND holder = $2 AND due > $3",
                          "[s, s, I]", file->hash, COLLECTOR, now))
            stele_transaction_fail(transaction, STELE_ERR_STATE, NULL,
                                   "an earlier copy of a file is being deleted; try again");
        hold(transaction, file->hash, sent->holder, now + SENDING_TIME);
    }
    return stele_transaction_end(transaction, err);
}

static stele_status hold_after_collector(const delivery *sent, stele_error *err)
{
    for (int waits = 0; waits < COLLECTOR_WAITS; waits++) {
        stele_status status = hold_all(sent, err);
        if (status != STELE_ERR_STATE) return status;
        g_usleep(COLLECTOR_WAIT_MICROSECONDS);
    }
    return err->status = STELE_ERR_UNAVAILABLE;
}

static stele_status put_all(const delivery *sent, stele_error *err)
{
    const stele_store *store = &sent->queue->store;
    bool has_put = false;
    for (size_t i = 0; i < sent->count; i++) {
        const stele_job_file *file = &sent->files[i];
        if (g_hash_table_contains(sent->stored, file->hash)) continue;
        if (stele_store_put(store, file->hash, file->path, file->hash, err)) return err->status;
        has_put = true;
    }
    return has_put ? stele_store_sync(store, err) : STELE_OK;
}

/* Returns whether any of the blobs is left with nothing that refers to it. */
static bool drop_holds(stele_transaction *transaction, const delivery *sent)
{
    bool has_garbage = false;
    for (size_t i = 0; i < sent->count; i++) {
        const char *hash = sent->files[i].hash;
        stele_sql(transaction, "DELETE FROM holds WHERE hash = $1 AND holder = $2", "[s, s]", hash,
                  sent->holder);
        if (is_referred_to(transaction, hash)) continue;
        stele_blob_release(transaction, hash);
        has_garbage = true;
    }
    return has_garbage;
}

/* A hold is not synced, so a database that restarted meanwhile may have lost it. */
static void confirm_holds(stele_transaction *transaction, const delivery *sent)
{
    for (size_t i = 0; i < sent->count; i++)
        if (!stele_sql_row(transaction, "SELECT due FROM holds WHERE hash = $1 AND holder = $2",
                           "[s, s]", sent->files[i].hash, sent->holder))
            stele_transaction_fail(transaction, STELE_ERR_UNAVAILABLE, NULL,
                                   "storing the files was interrupted; try again");
}

stele_status stele_blobs_store(stele_queue *queue, const stele_job_file *files, size_t count,
                               stele_blob_recorder *record, void *context, stele_error *err)
{
    g_autofree char *holder = g_uuid_string_random();
    g_autoptr(GHashTable) stored = g_hash_table_new(g_str_hash, g_str_equal);
    const delivery sent = {queue, files, count, holder, stored};
    if (hold_after_collector(&sent, err)) return err->status;

    bool has_garbage = false;
    stele_status status = put_all(&sent, err);
    if (!status) {
        stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE);
        confirm_holds(transaction, &sent);
        record(transaction, context);
        has_garbage = drop_holds(transaction, &sent);
        status = stele_queue_commit(queue, transaction, err);
    }
    if (status) {
        stele_transaction *undoing = stele_transaction_begin(queue->database, STELE_WRITE_UNSYNCED);
        has_garbage = drop_holds(undoing, &sent);
        stele_transaction_end(undoing, &(stele_error){0});
    }
    /* A deletion that fails would keep a retry from the blob until the collector's hold is due. */
    if (has_garbage && status != STELE_ERR_UNAVAILABLE) stele_blobs_collect(queue);
    return status;
}

static const json_t *select_due(stele_transaction *transaction)
{
    return stele_sql(transaction, "SELECT hash FROM holds WHERE due <= $1 ORDER BY due LIMIT $2",
                     "[I, i]", stele_transaction_time(transaction), COLLECTED_AT_ONCE);
}

/* Adds the hashes that the collector now holds, until *due. Returns false once nothing is due. */
static bool hold_garbage(stele_queue *queue, GPtrArray *hashes, json_int_t *due)
{
    stele_error ignored;
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    bool any = json_array_size(select_due(transaction));
    if (stele_transaction_end(transaction, &ignored) || !any) return false;

    transaction = stele_transaction_begin(queue->database, STELE_WRITE);
    json_int_t now = stele_transaction_time(transaction);
    *due = now + DELETING_TIME;
    const json_t *rows = select_due(transaction);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *hash = stele_row_text(json_array_get(rows, i), "hash");
        stele_sql(transaction, "DELETE FROM holds WHERE hash = $1 AND due <= $2", "[s, I]", hash,
                  now);
        if (is_referred_to(transaction, hash) ||
            stele_sql_row(transaction, "SELECT due FROM holds WHERE hash = $1", "[s]", hash))
            continue;
        hold(transaction, hash, COLLECTOR, *due);
        g_ptr_array_add(hashes, g_strdup(hash));
    }
    return !stele_transaction_end(transaction, &ignored);
}

bool stele_blobs_collect(stele_queue *queue)
{
    stele_error ignored;
    g_autoptr(GPtrArray) hashes = g_ptr_array_new_with_free_func(g_free);
    json_int_t due = 0;
    /* No deletion may still be on its way when the hold is due. */
    int64_t last_start = g_get_monotonic_time() + DELETING_TIME / 2;
    if (!hold_garbage(queue, hashes, &due)) return false;
    unsigned gone = 0;
    while (gone < hashes->len && g_get_monotonic_time() < last_start &&
           !stele_store_delete(&queue->store, hashes->pdata[gone], &ignored))
        gone++;

    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE_UNSYNCED);
    for (unsigned i = 0; i < hashes->len; i++) {
        if (i == gone) continue; /* This one's request may yet arrive. */
        stele_sql(transaction, "DELETE FROM holds WHERE hash = $1 AND holder = $2 AND due = $3",
                  "[s, s, I]", hashes->pdata[i], COLLECTOR, due);
        if (i > gone) stele_blob_release(transaction, hashes->pdata[i]);
    }
    return !stele_transaction_end(transaction, &ignored) && gone == hashes->len;
}

static stele_status fetch(char **path, stele_queue *queue, const char *hash, stele_error *err)
{
    stele_status status =
        stele_is_hash(hash) ? stele_store_fetch(path, &queue->store, hash, err) : STELE_ERR_ABSENT;
    if (status != STELE_ERR_ABSENT) return status;
    stele_fail(err, STELE_ERR_IO, NULL, "the file %s is missing from the store", hash);
    return STELE_ERR_IO;
}

stele_status stele_blob_open(int *fd, stele_queue *queue, const char *hash, stele_error *err)
{
    g_autofree char *path = NULL;
    *fd = -1;
    if (fetch(&path, queue, hash, err)) return err->status;
    *fd = open(path, O_RDONLY | O_CLOEXEC);
    if (*fd >= 0) return STELE_OK;
    return stele_fail(err, STELE_ERR_IO, NULL, "cannot read the file %s: %s", hash,
                      g_strerror(errno));
}

stele_status stele_blob_link(stele_queue *queue, const char *hash, const char *path,
                             stele_error *err)
{
    g_autofree char *blob = NULL;
    if (fetch(&blob, queue, hash, err)) return err->status;
    return link(blob, path) && errno != EEXIST ? stele_fail_storing(NULL, err) : STELE_OK;
}

stele_status stele_job_file_measure(stele_job_file *file, stele_error *err)
{
    struct stat facts;
    if (lstat(file->path, &facts) || !S_ISREG(facts.st_mode))
        return stele_fail(err, STELE_ERR_IO, file->role, "%s is not a plain file", file->role);
    file->size = facts.st_size;
    return stele_hash_file(file->hash, file->path, file->role, err);
}
