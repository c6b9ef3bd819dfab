#include "server/jobs/holdings.h"

#include "server/jobs/blobs.h"

#define PAGE_BY(id)                                                                                \
    " WHERE owner = $1 AND (created, " id ") < ($2, $3)"                                           \
    " ORDER BY created DESC, " id " DESC LIMIT $4"
#define SELECT_UPLOADS "SELECT hash AS id, name, size, created FROM uploads"
#define SELECT_COLLECTIONS "SELECT name AS id, created FROM collections"

static stele_transaction *begin(stele_queue *queue, stele_access access)
{
    return stele_transaction_begin(stele_queue_database(queue), access);
}

static stele_status end_deletion(stele_queue *queue, stele_transaction *transaction,
                                 stele_error *err)
{
    if (stele_transaction_end(transaction, err)) return err->status;
    stele_blobs_collect(queue);
    return STELE_OK;
}

/* The statement's first row. Without one, the transaction fails. */
static const json_t *require(stele_transaction *transaction, const char *sql, const char *owner,
                             const char *what, const char *id)
{
    const json_t *row = stele_sql_row(transaction, sql, "[s, s]", owner, id);
    if (!row)
        stele_transaction_fail(transaction, STELE_ERR_ABSENT, NULL, "there is no %s %s", what, id);
    return row;
}

static json_t *select_page(stele_transaction *transaction, const char *sql, const char *owner,
                           stele_list_page page)
{
    return json_deep_copy(stele_sql(transaction, sql, "[s, I, s, i]", owner,
                                    (json_int_t)(page.last_id ? page.last_created : INT64_MAX),
                                    page.last_id ? page.last_id : "", page.limit));
}

stele_status stele_owned_file_find(stele_stored_file *file, stele_queue *queue, const char *owner,
                                   const char *hash, stele_error *err)
{
    stele_transaction *transaction = begin(queue, STELE_READ);
    const json_t *row =
        require(transaction,
                "SELECT name, size FROM uploads WHERE owner = $1 AND hash = $2"
                " UNION ALL SELECT name, size FROM collection_files WHERE owner = $1 AND hash = $2"
                " UNION ALL SELECT name, size FROM files WHERE hash = $2"
                "  AND (SELECT owner FROM jobs WHERE id = files.job) = $1 LIMIT 1",
                owner, "file", hash);
    *file = (stele_stored_file){.size = stele_row_integer(row, "size")};
    g_strlcpy(file->name, stele_row_text(row, "name"), sizeof file->name);
    g_strlcpy(file->hash, hash, sizeof file->hash);
    return stele_transaction_end(transaction, err);
}

typedef struct {
    const char *owner;
    const stele_job_file *file;
} upload;

static void record_upload(stele_transaction *transaction, void *context)
{
    const upload *added = context;
    stele_sql(
        transaction,
        "INSERT INTO uploads (owner, hash, name, size, created) VALUES ($1, $2, $3, $4, $5)"
        " ON CONFLICT (hash, owner) DO UPDATE SET name = COALESCE(excluded.name, uploads.name)",
        "[s, s, s?, I, I]", added->owner, added->file->hash, added->file->name,
        (json_int_t)added->file->size, stele_transaction_time(transaction));
}

stele_status stele_upload_add(stele_queue *queue, const char *owner, const stele_job_file *file,
                              stele_error *err)
{
    if (stele_queue_check_disk(queue, err)) return err->status;
    return stele_blobs_store(queue, file, 1, record_upload, &(upload){owner, file}, err);
}

stele_status stele_upload_find(json_t **upload, stele_queue *queue, const char *owner,
                               const char *hash, stele_error *err)
{
    stele_transaction *transaction = begin(queue, STELE_READ);
    *upload = json_deep_copy(require(transaction, SELECT_UPLOADS " WHERE owner = $1 AND hash = $2",
                                     owner, "upload", hash));
    return stele_transaction_end_with(upload, transaction, err);
}

stele_status stele_uploads_list(json_t **uploads, stele_queue *queue, const char *owner,
                                stele_list_page page, stele_error *err)
{
    stele_transaction *transaction = begin(queue, STELE_READ);
    *uploads = select_page(transaction, SELECT_UPLOADS PAGE_BY("hash"), owner, page);
    return stele_transaction_end_with(uploads, transaction, err);
}

stele_status stele_upload_delete(stele_queue *queue, const char *owner, const char *hash,
                                 stele_error *err)
{
    stele_transaction *transaction = begin(queue, STELE_WRITE);
    require(transaction, "DELETE FROM uploads WHERE owner = $1 AND hash = $2 RETURNING hash", owner,
            "upload", hash);
    stele_blob_release(transaction, hash);
    return end_deletion(queue, transaction, err);
}

/* Whether there was one. */
static bool remove_collection(stele_transaction *transaction, const char *owner, const char *name)
{
    const json_t *files = stele_sql(
        transaction,
        "DELETE FROM collection_files WHERE owner = $1 AND collection = $2 RETURNING hash",
        "[s, s]", owner, name);
    for (size_t i = 0; i < json_array_size(files); i++)
        stele_blob_release(transaction, stele_row_text(json_array_get(files, i), "hash"));
    return stele_sql_row(transaction,
                         "DELETE FROM collections WHERE owner = $1 AND name = $2 RETURNING name",
                         "[s, s]", owner, name);
}

static void record_collection(stele_transaction *transaction, void *context)
{
    stele_collection *added = context;
    added->replaced = remove_collection(transaction, added->owner, added->name);
    if (added->replaced && !added->may_replace)
        stele_transaction_fail(transaction, STELE_ERR_STATE, "name",
                               "there is a collection %s already; PUT replaces it", added->name);
    stele_sql(transaction, "INSERT INTO collections (owner, name, created) VALUES ($1, $2, $3)",
              "[s, s, I]", added->owner, added->name, stele_transaction_time(transaction));
    for (size_t i = 0; i < added->file_count; i++)
        stele_sql(
            transaction,
            "INSERT INTO collection_files (owner, collection, ordinal, role, name, hash, size)"
            " VALUES ($1, $2, $3, $4, $5, $6, $7)",
            "[s, s, i, s, s, s, I]", added->owner, added->name, (int)i, added->files[i].role,
            added->files[i].name, added->files[i].hash, (json_int_t)added->files[i].size);
}

stele_status stele_collection_put(stele_queue *queue, stele_collection *collection,
                                  stele_error *err)
{
    if (stele_queue_check_disk(queue, err)) return err->status;
    return stele_blobs_store(queue, collection->files, collection->file_count, record_collection,
                             collection, err);
}

static void add_files(json_t *collection, stele_transaction *transaction, const char *owner)
{
    const json_t *files = stele_sql(transaction,
                                    "SELECT role, name, hash, size FROM collection_files"
                                    " WHERE owner = $1 AND collection = $2 ORDER BY ordinal",
                                    "[s, s]", owner, stele_row_text(collection, "id"));
    json_object_set_new(collection, "files", json_deep_copy(files));
}

stele_status stele_collection_find(json_t **collection, stele_queue *queue, const char *owner,
                                   const char *name, stele_error *err)
{
    stele_transaction *transaction = begin(queue, STELE_READ);
    *collection =
        json_deep_copy(require(transaction, SELECT_COLLECTIONS " WHERE owner = $1 AND name = $2",
                               owner, "collection", name));
    add_files(*collection, transaction, owner);
    return stele_transaction_end_with(collection, transaction, err);
}

stele_status stele_collections_list(json_t **collections, stele_queue *queue, const char *owner,
                                    stele_list_page page, stele_error *err)
{
    stele_transaction *transaction = begin(queue, STELE_READ);
    *collections = select_page(transaction, SELECT_COLLECTIONS PAGE_BY("name"), owner, page);
    for (size_t i = 0; i < json_array_size(*collections); i++)
        add_files(json_array_get(*collections, i), transaction, owner);
    return stele_transaction_end_with(collections, transaction, err);
}

stele_status stele_collection_delete(stele_queue *queue, const char *owner, const char *name,
                                     stele_error *err)
{
    stele_transaction *transaction = begin(queue, STELE_WRITE);
    if (!remove_collection(transaction, owner, name))
        stele_transaction_fail(transaction, STELE_ERR_ABSENT, NULL, "there is no collection %s",
                               name);
    return end_deletion(queue, transaction, err);
}
