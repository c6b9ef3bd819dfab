/* A database and its store belong together. With another's store, a daemon would miss its own
 * files and delete the other's. So both hold one random id, unless both are the data folder's. */
#include <unistd.h>

#include "api/save.h"
#include "server/jobs/internal.h"
#include "server/storage/paths.h"

#define MARKER "stele.id"

typedef struct {
    char id[STELE_JOB_ID_SIZE];
    bool is_paired;
    char some_blob[STELE_HASH_SIZE]; /* Empty for a new database. */
} pairing;

static stele_status read_pairing(stele_queue *queue, pairing *pair, stele_error *err)
{
    g_autofree char *fresh = g_uuid_string_random();
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE);
    const json_t *row = stele_sql_row(transaction, "SELECT id, since FROM pairing", "[]");
    if (!row) stele_sql(transaction, "INSERT INTO pairing (id) VALUES ($1)", "[s]", fresh);
    g_strlcpy(pair->id, row ? stele_row_text(row, "id") : fresh, sizeof pair->id);
    pair->is_paired = stele_row_integer(row, "since");
    row = stele_sql_row(transaction, "SELECT hash FROM files LIMIT 1", "[]");
    g_strlcpy(pair->some_blob, stele_row_text(row, "hash"), sizeof pair->some_blob);
    return stele_transaction_end(transaction, err);
}

static stele_status refuse(const char *why, stele_error *err)
{
    return stele_fail(err, STELE_ERR_OPTION, "store",
                      "%s; give each daemon the same --database and --store", why);
}

static stele_status write_marker(stele_queue *queue, const char *id, stele_error *err)
{
    char *staging = NULL;
    if (stele_staging_create(&staging, queue->folder, err)) return err->status;
    g_autofree char *path = g_build_filename(staging, MARKER, NULL);
    stele_job_file file = {.role = "store", .path = path};
    bool failed = (!g_file_set_contents(path, id, -1, NULL) && stele_fail_storing(NULL, err)) ||
                  stele_job_file_measure(&file, err) ||
                  stele_store_put(&queue->store, MARKER, path, file.hash, err) ||
                  stele_store_sync(&queue->store, err);
    stele_path_remove(staging);
    return failed ? err->status : STELE_OK;
}

/* A database that has never had a marker may take a store without one that has its files. */
static stele_status take_store(stele_queue *queue, const pairing *pair, stele_error *err)
{
    g_autofree char *path = NULL;
    stele_status status = pair->is_paired ? STELE_ERR_ABSENT : STELE_OK;
    if (!status && *pair->some_blob)
        status = stele_store_fetch(&path, &queue->store, pair->some_blob, err);
    if (status == STELE_ERR_ABSENT)
        return refuse("the database keeps its files in another store", err);
    return status ? status : write_marker(queue, pair->id, err);
}

static stele_status check_marker(stele_queue *queue, const pairing *pair, stele_error *err)
{
    g_autofree char *path = NULL, *id = NULL;
    g_autofree char *copy = g_build_filename(queue->folder->cache, MARKER, NULL);
    unlink(copy);
    stele_status status = stele_store_fetch(&path, &queue->store, MARKER, err);
    if (status) return status == STELE_ERR_ABSENT ? take_store(queue, pair, err) : status;
    if (g_file_get_contents(path, &id, NULL, NULL) && g_str_equal(id, pair->id)) return STELE_OK;
    return refuse("the store holds the files of another database", err);
}

stele_status stele_pairing_check(stele_queue *queue, stele_error *err)
{
    const stele_queue_settings *settings = &queue->settings;
    g_autofree char *sqlite = g_build_filename(queue->folder->root, "stele.db", NULL);
    if (settings->database && !settings->store && access(sqlite, F_OK) == 0)
        return refuse("the data folder holds the files of its own stele.db", err);

    pairing pair;
    if (read_pairing(queue, &pair, err)) return err->status;
    if (!pair.is_paired && !settings->database && !settings->store) return STELE_OK;
    if (check_marker(queue, &pair, err)) return err->status;
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE);
    stele_sql(transaction, "UPDATE pairing SET since = $1 WHERE since IS NULL", "[I]",
              stele_transaction_time(transaction));
    return stele_transaction_end(transaction, err);
}
