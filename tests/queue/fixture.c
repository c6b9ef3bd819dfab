#include "tests/queue/fixture.h"

#include <stdio.h>
#include <unistd.h>

#include "server/jobs/blobs.h"
#include "tests/queue/servers.h"
#include "tests/support/weights.h"

stele_folder folder = {.lock = -1};
stele_queue *queue;
stele_queue_settings settings;
_Thread_local stele_error err;

void set_up_queue(void)
{
    ck_assert(freopen(scratch_path("log"), "w", stderr));
    use_empty_models();
    settings = (stele_queue_settings){.lease = G_TIME_SPAN_HOUR};
    if (servers_are_running()) {
        settings.database = new_database();
        settings.store = new_store();
    }
    ASSERT_OK(reopen_queue());
}

void close_queue(void)
{
    g_clear_pointer(&queue, stele_queue_close);
    stele_folder_close(&folder);
    folder = (stele_folder){.lock = -1};
}

stele_status reopen_queue(void)
{
    close_queue();
    if (stele_folder_open(&folder, scratch_path("data"), &err)) return err.status;
    return stele_queue_open(&queue, &folder, settings, &err);
}

stele_job_file stage(const char *role, char content)
{
    stele_job_file file = {role, "name", "text/plain",
                           .path = scratch_write(keep(g_uuid_string_random()), &content, 1)};
    ASSERT_OK(stele_job_file_measure(&file, &err));
    return file;
}

stele_status try_to_add(stele_new_job wanted, char content, stele_job *job)
{
    json_auto_t *options = json_object();
    stele_job_file file = stage("image", content);
    wanted.options = options;
    if (!wanted.owner) wanted.owner = "";
    if (!wanted.files) {
        wanted.files = &file;
        wanted.file_count = 1;
    }
    return stele_queue_add(queue, &wanted, job, &err);
}

stele_job add(stele_new_job wanted, char content)
{
    stele_job job;
    ASSERT_OK(try_to_add(wanted, content, &job));
    return job;
}

stele_job find(const char *id)
{
    stele_job job;
    ASSERT_OK(stele_queue_find(queue, NULL, id, &job, &err));
    return job;
}

stele_claim claim(void)
{
    stele_claim claimed;
    json_auto_t *task = NULL;
    stele_claimant claimant = {.kinds = 1U << STELE_KIND_RESTORE};
    ASSERT_OK(stele_queue_claim(queue, claimant, &claimed, &task, &err));
    return claimed;
}

void succeed(stele_claim claimed, char content)
{
    stele_job_file file = stage("result", content);
    ASSERT_OK(stele_claim_succeed(queue, &claimed, &file, 1, content == '?', &err));
    stele_claim_drop(queue, &claimed);
}

void give_up(stele_claim claimed, stele_strikes strikes)
{
    const stele_error cause = {.status = STELE_ERR_CRASH, .detail = "it died"};
    ASSERT_OK(stele_claim_fail(queue, &claimed, strikes, &cause, &err));
    stele_claim_drop(queue, &claimed);
}

static char content_of(stele_stored_file file)
{
    char content = 0;
    int fd = -1;
    static GMutex opening;
    g_mutex_lock(&opening);
    unlink(format("%s/%s", folder.cache, file.hash)); /* Only the store's own word will do. */
    ASSERT_OK(stele_blob_open(&fd, queue, file.hash, &err));
    g_mutex_unlock(&opening);
    ck_assert_int_eq(read(fd, &content, 1), file.size);
    close(fd);
    return content;
}

char input_of(const char *id)
{
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(stele_stored_file));
    if (stele_queue_files(queue, NULL, id, files, &err)) return 0;
    return content_of(g_array_index(files, stele_stored_file, 0));
}

char result_of(const char *id)
{
    stele_stored_file file;
    return stele_queue_output(queue, NULL, id, "result", &file, &err) ? 0 : content_of(file);
}

int count_blobs(void)
{
    /* A bucket also holds the name of its database. */
    return settings.store ? count_objects(settings.store) - 1 : count_files(folder.blobs);
}

json_int_t run_sql(const char *sql)
{
    stele_transaction *transaction =
        stele_transaction_begin(stele_queue_database(queue), STELE_WRITE);
    json_int_t number = stele_row_integer(stele_sql_row(transaction, sql, "[]"), "n");
    ASSERT_OK(stele_transaction_end(transaction, &err));
    return number;
}
