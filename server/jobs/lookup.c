/* Reading jobs. */
#include <string.h>
#include <sys/stat.h>

#include "api/problem.h"
#include "engine/kinds.h"
#include "server/jobs/internal.h"

#define COPY_TEXT(to, row, column) g_strlcpy(to, stele_row_text(row, column), sizeof(to))

static stele_job_status status_of(const json_t *row)
{
    stele_job_status status = STELE_JOB_ACCEPTED;
    while (status < STELE_JOB_DISMISSED &&
           !g_str_equal(stele_job_status_names[status], stele_row_text(row, "status")))
        status++;
    return status;
}

stele_job stele_job_from_row(const stele_queue *queue, const json_t *row)
{
    stele_job job = {
        .status = status_of(row),
        .priority = (int)stele_row_integer(row, "priority"),
        .attempts = (int)stele_row_integer(row, "fence"),
        .created = stele_row_integer(row, "created"),
        .started = stele_row_integer(row, "started"),
        .finished = stele_row_integer(row, "finished"),
        .deadline = stele_row_integer(row, "deadline"),
        .needs_review = stele_row_integer(row, "needs_review"),
        .progress.done = (int)stele_row_integer(row, "done"),
        .progress.total = (int)stele_row_integer(row, "total"),
    };
    COPY_TEXT(job.id, row, "id");
    COPY_TEXT(job.kind, row, "kind");
    COPY_TEXT(job.backbone, row, "backbone");
    COPY_TEXT(job.progress.stage, row, "stage");

    int64_t lifetime = stele_row_integer(row, "lifetime"), retention = queue->settings.retention;
    if (retention && (!lifetime || retention < lifetime)) lifetime = retention;
    if (job.finished && lifetime) job.expires = job.finished + lifetime;

    json_auto_t *error =
        job.status == STELE_JOB_FAILED ? json_loads(stele_row_text(row, "error"), 0, NULL) : NULL;
    if (error) stele_error_unpack(&job.error, error);
    return job;
}

const json_t *stele_job_select(stele_transaction *transaction, const char *owner, const char *id)
{
    const json_t *row = stele_sql_row(transaction, "SELECT * FROM jobs WHERE id = $1", "[s]", id);
    if (row && (!owner || g_str_equal(owner, stele_row_text(row, "owner")))) return row;
    stele_transaction_fail(transaction, STELE_ERR_ABSENT, NULL,
                           "there is no job %s; it may have been deleted, or have expired", id);
    return NULL;
}

stele_status stele_queue_find(stele_queue *queue, const char *owner, const char *id, stele_job *job,
                              stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    *job = stele_job_from_row(queue, stele_job_select(transaction, owner, id));
    return stele_transaction_end(transaction, err);
}

/* Only the conditions that apply, so that the database can choose the right index. */
static char *listing_sql(const stele_job_filter *filter, bool of_one_sort)
{
    GString *sql = g_string_new("SELECT * FROM jobs WHERE owner = $1 AND created >= $2");
    if (filter->until) g_string_append(sql, " AND created < $3");
    if (filter->page.last_id) g_string_append(sql, " AND (created, id) < ($4, $5)");
    if (of_one_sort) g_string_append(sql, " AND status = $6 AND kind = $7");
    if (filter->needs_review)
        g_string_append_printf(sql, " AND needs_review = %d", filter->needs_review > 0);
    g_string_append(sql, " ORDER BY created DESC, id DESC LIMIT $8");
    return g_string_free(sql, FALSE);
}

static int newest_first(const void *one, const void *other)
{
    const json_t *a = *(json_t *const *)one, *b = *(json_t *const *)other;
    json_int_t later = stele_row_integer(b, "created") - stele_row_integer(a, "created");
    if (later) return later > 0 ? 1 : -1;
    return strcmp(stele_row_text(b, "id"), stele_row_text(a, "id"));
}

/* Keeps the newest of `page` and of the jobs of this status and kind; NULL for all jobs. */
static void merge_into(GPtrArray *page, stele_transaction *transaction,
                       const stele_job_filter *filter, const char *status, const char *kind)
{
    g_autofree char *sql = listing_sql(filter, status);
    bool is_full = page->len && (int)page->len == filter->page.limit;
    json_int_t since =
        is_full ? stele_row_integer(page->pdata[page->len - 1], "created") : filter->since;
    const json_t *rows =
        stele_sql(transaction, sql, "[s, I, I, I, s, s, s, i]", filter->owner, since,
                  (json_int_t)filter->until, (json_int_t)filter->page.last_created,
                  filter->page.last_id ? filter->page.last_id : "", status ? status : "",
                  kind ? kind : "", filter->page.limit);
    for (size_t i = 0; i < json_array_size(rows); i++)
        g_ptr_array_add(page, json_array_get(rows, i));
    g_ptr_array_sort(page, newest_first);
    g_ptr_array_set_size(page, MIN((int)page->len, filter->page.limit));
}

/* One look into an index for each sort that is wanted, so rare jobs are as quick as common ones. */
static void merge_sorts_into(GPtrArray *page, stele_transaction *transaction,
                             const stele_job_filter *filter)
{
    for (int status = 0; stele_job_status_names[status]; status++)
        for (int kind = 0; kind < STELE_KINDS; kind++)
            if ((!filter->statuses || filter->statuses & 1U << status) &&
                (!filter->kind || g_str_equal(filter->kind, stele_kind_names[kind])))
                merge_into(page, transaction, filter, stele_job_status_names[status],
                           stele_kind_names[kind]);
}

stele_status stele_queue_list(stele_queue *queue, const stele_job_filter *filter, GArray *jobs,
                              stele_error *err)
{
    g_autoptr(GPtrArray) page = g_ptr_array_new();
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    if (filter->statuses || filter->kind)
        merge_sorts_into(page, transaction, filter);
    else
        merge_into(page, transaction, filter, NULL, NULL);
    for (unsigned i = 0; i < page->len; i++) {
        stele_job job = stele_job_from_row(queue, page->pdata[i]);
        g_array_append_val(jobs, job);
    }
    return stele_transaction_end(transaction, err);
}

stele_status stele_queue_count(stele_queue *queue, stele_queue_counts *counts, stele_error *err)
{
    *counts = (stele_queue_counts){0};
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    const json_t *rows = stele_sql(
        transaction, "SELECT kind, status, SUM(jobs) AS jobs FROM tallies GROUP BY kind, status",
        "[]");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        stele_kind kind = stele_kind_find(stele_row_text(row, "kind"));
        if (kind < STELE_KINDS) counts->jobs[kind][status_of(row)] = stele_row_integer(row, "jobs");
    }
    const json_t *oldest = stele_sql_row(
        transaction, "SELECT MIN(created) AS created FROM jobs WHERE status = 'accepted'", "[]");
    counts->oldest_waiting = stele_row_integer(oldest, "created");
    return stele_transaction_end(transaction, err);
}

static stele_stored_file read_file(const stele_queue *queue, const json_t *row)
{
    stele_stored_file file = {
        .direction =
            g_str_equal(stele_row_text(row, "direction"), "in") ? STELE_INPUT : STELE_OUTPUT,
        .size = stele_row_integer(row, "size"),
    };
    COPY_TEXT(file.role, row, "role");
    COPY_TEXT(file.media_type, row, "media_type");
    COPY_TEXT(file.hash, row, "hash");
    COPY_TEXT(file.name, row, "name");
    if (file.size) return file;

    /* The first schema kept no sizes. */
    g_autofree char *path = g_build_filename(queue->folder->blobs, file.hash, NULL);
    struct stat facts;
    if (!stat(path, &facts)) file.size = facts.st_size;
    return file;
}

stele_status stele_queue_files(stele_queue *queue, const char *owner, const char *id, GArray *files,
                               stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    stele_job_select(transaction, owner, id);
    const json_t *rows = stele_sql(
        transaction, "SELECT * FROM files WHERE job = $1 ORDER BY direction, ordinal", "[s]", id);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        stele_stored_file file = read_file(queue, json_array_get(rows, i));
        g_array_append_val(files, file);
    }
    return stele_transaction_end(transaction, err);
}

stele_status stele_queue_output(stele_queue *queue, const char *owner, const char *id,
                                const char *role, stele_stored_file *file, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    stele_job job = stele_job_from_row(queue, stele_job_select(transaction, owner, id));
    const json_t *row = stele_sql_row(
        transaction, "SELECT * FROM files WHERE job = $1 AND direction = 'out' AND role = $2",
        "[s, s]", id, role);
    if (row)
        *file = read_file(queue, row);
    else if (job.status == STELE_JOB_SUCCESSFUL)
        stele_transaction_fail(transaction, STELE_ERR_STATE, NULL, "this job of kind %s has no %s",
                               job.kind, role);
    else
        stele_transaction_fail(
            transaction, STELE_ERR_STATE, NULL, "the job has no %s: its status is %s%s%s", role,
            stele_job_status_names[job.status], job.error.status ? ": " : "", job.error.detail);
    return stele_transaction_end(transaction, err);
}
