/* Keys, uploads, collections and webhooks, in SQL that both databases take. */
#include "server/jobs/holdings.h"

#include "server/jobs/keys.h"
#include "server/jobs/outbox.h"
#include "tests/queue/fixture.h"

static const char *owner_of(const char *text)
{
    stele_key key;
    ASSERT_OK(stele_key_find(&key, stele_queue_database(queue), text, &err));
    return key.is_valid ? format("%s", key.owner) : "nobody";
}

START_TEST(a_key_finds_its_owner_until_it_is_ended)
{
    stele_database *database = stele_queue_database(queue);
    char first[STELE_KEY_TEXT_SIZE], old[STELE_KEY_TEXT_SIZE], new[STELE_KEY_TEXT_SIZE];
    ASSERT_OK(stele_keys_prepare(database, &err));
    ck_assert_str_eq(owner_of("anything"), "");
    ASSERT_OK(stele_key_create_first(first, database, &err));
    ASSERT_OK(stele_key_create(old, database, "ann", &err));
    ASSERT_OK(stele_key_rotate(new, database, "ann", &err));
    ASSERT_OK(stele_keys_prepare(database, &err));
    ck_assert_str_eq(
        format("%s,%s,%s,%s", owner_of(NULL), owner_of(first), owner_of(old), owner_of(new)),
        "nobody,,nobody,ann");
    ASSERT_OK(stele_key_revoke(database, "ann", &err));
    ck_assert_str_eq(owner_of(new), "nobody");
    json_auto_t *rows = NULL;
    ASSERT_OK(stele_keys_list(&rows, database, &err));
    ck_assert_uint_eq(json_array_size(rows), 2);
}
END_TEST

START_TEST(uploads_and_collections_keep_their_files_for_their_owner)
{
    stele_job_file files[] = {stage("exemplar", 'a'), stage("exemplar", 'b')};
    ASSERT_OK(stele_upload_add(queue, "ann", &files[0], &err));
    ASSERT_OK(stele_upload_add(queue, "ann", &files[1], &err));
    json_auto_t *first = NULL;
    json_auto_t *rest = NULL;
    json_auto_t *collections = NULL;
    ASSERT_OK(stele_uploads_list(&first, queue, "ann", (stele_list_page){.limit = 1}, &err));
    const json_t *last = json_array_get(first, 0);
    stele_list_page next = {stele_row_integer(last, "created"), stele_row_text(last, "id"), 9};
    ASSERT_OK(stele_uploads_list(&rest, queue, "ann", next, &err));
    ck_assert_str_eq(stele_row_text(json_array_get(rest, 0), "id"), files[0].hash);

    files[0].path = NULL;
    files[0].name = "a.png";
    ASSERT_OK(stele_upload_add(queue, "ann", &files[0], &err));
    ASSERT_OK(
        stele_collection_put(queue, &(stele_collection){"ann", "c", files, .file_count = 1}, &err));
    for (int i = 0; i < COUNT(files); i++)
        ASSERT_OK(stele_upload_delete(queue, "ann", files[i].hash, &err));
    AWAIT(count_blobs() == 1);
    stele_stored_file found;
    ASSERT_OK(stele_owned_file_find(&found, queue, "ann", files[0].hash, &err));
    ck_assert_str_eq(found.name, "a.png");
    ck_assert_int_eq(stele_owned_file_find(&found, queue, "bob", files[0].hash, &err),
                     STELE_ERR_ABSENT);
    ASSERT_OK(
        stele_collections_list(&collections, queue, "ann", (stele_list_page){.limit = 9}, &err));
    ck_assert_uint_eq(json_array_size(json_object_get(json_array_get(collections, 0), "files")), 1);
    ASSERT_OK(stele_collection_delete(queue, "ann", "c", &err));
    AWAIT(count_blobs() == 0);
}
END_TEST

/* The disk may have had room when the upload began. */
START_TEST(no_upload_is_kept_in_the_room_that_old_jobs_need)
{
    settings.min_free = INT64_MAX;
    ASSERT_OK(reopen_queue());
    stele_job_file file = stage("exemplar", 'a');
    ck_assert_int_eq(stele_upload_add(queue, "ann", &file, &err), STELE_ERR_FULL);
    ck_assert_int_eq(
        stele_collection_put(queue, &(stele_collection){"ann", "c", &file, .file_count = 1}, &err),
        STELE_ERR_FULL);
}
END_TEST

static json_t *claim_webhooks(int most)
{
    json_t *rows = NULL;
    ASSERT_OK(stele_outbox_claim(&rows, stele_queue_database(queue), most, &err));
    return rows;
}

START_TEST(a_webhook_falls_due_with_its_job_and_stays_until_it_is_settled)
{
    stele_database *database = stele_queue_database(queue);
    const stele_new_job wanted = {.webhook = "http://a.example/x",
                                  .receiver = "http://a.example:80"};
    stele_job ended = add(wanted, 'a'), deleted = add(wanted, 'a');
    add(wanted, 'a');
    ck_assert_ptr_null(claim_webhooks(9));
    succeed(claim(), 'b');
    ASSERT_OK(stele_queue_delete(queue, NULL, deleted.id, &err));

    json_auto_t *rows = claim_webhooks(1);
    const json_t *row = json_array_get(rows, 0);
    g_autofree char *secret = NULL;
    ASSERT_OK(stele_outbox_secret(&secret, database, "", false, &err));
    ck_assert_str_eq(stele_row_text(row, "job"), ended.id);
    ck_assert_str_eq(stele_row_text(row, "status"), "successful");
    ck_assert_str_eq(stele_row_text(row, "secret"), secret);

    ck_assert(stele_outbox_settle(database, row, STELE_RECEIVER_HANGS));
    ck_assert_int_eq(run_sql("SELECT COUNT(*) AS n FROM webhooks WHERE due > ended"), 2);
    ck_assert(!stele_outbox_settle(database, row, STELE_DELIVERED));
    ck_assert_int_eq(run_sql("SELECT COUNT(*) AS n FROM webhooks"), 2);
    ck_assert(!stele_outbox_settle(database, row, STELE_RECEIVER_GONE));
    ck_assert_int_eq(run_sql("SELECT COUNT(*) AS n FROM webhooks"), 0);
}
END_TEST

void add_holding_tests(TCase *tests)
{
    tcase_add_test(tests, no_upload_is_kept_in_the_room_that_old_jobs_need);
    tcase_add_test(tests, a_webhook_falls_due_with_its_job_and_stays_until_it_is_settled);
    tcase_add_test(tests, a_key_finds_its_owner_until_it_is_ended);
    tcase_add_test(tests, uploads_and_collections_keep_their_files_for_their_owner);
}
