/* One machine: SQLite and a folder. */
#include <sqlite3.h>
#include <unistd.h>

#include "server/jobs/schema.h"
#include "server/storage/paths.h"
#include "tests/queue/faults.h"
#include "tests/queue/fixture.h"

/* As the release with the first schema left it: one job in each state that matters. */
static const char first_schema[] =
    "CREATE TABLE migrations (version INTEGER PRIMARY KEY); INSERT INTO migrations VALUES (1);"
    "CREATE TABLE jobs (id TEXT PRIMARY KEY, kind TEXT NOT NULL, owner TEXT NOT NULL,"
    " status TEXT NOT NULL, options TEXT NOT NULL, device TEXT NOT NULL, backbone TEXT,"
    " fence BIGINT NOT NULL DEFAULT 0, crashes INTEGER NOT NULL DEFAULT 0,"
    " needs_review INTEGER NOT NULL DEFAULT 0, error TEXT, created BIGINT NOT NULL, started BIGINT,"
    " finished BIGINT, lifetime BIGINT);"
    "CREATE INDEX jobs_by_age ON jobs (created, id);"
    "CREATE INDEX jobs_by_status ON jobs (status, created, id);"
    "CREATE INDEX jobs_by_expiry ON jobs ((finished + lifetime));"
    "CREATE TABLE files (job TEXT NOT NULL REFERENCES jobs (id), direction TEXT NOT NULL,"
    " ordinal INTEGER NOT NULL, role TEXT NOT NULL, name TEXT, media_type TEXT, hash TEXT NOT NULL,"
    " PRIMARY KEY (job, direction, ordinal));"
    "CREATE INDEX files_by_hash ON files (hash);"
    "INSERT INTO jobs VALUES"
    " ('done', 'restore', '', 'successful', '{}', 'auto', 'vgg16', 1, 0, 1, NULL, 1, 2, 3, NULL),"
    " ('gpu', 'restore', '', 'accepted', '{}', 'cuda', 'vgg16', 0, 0, 0, NULL, 2, NULL, NULL, "
    "NULL),"
    " ('cut', 'restore', '', 'running', '{}', 'cpu', 'vgg16', 3, 2, 0, NULL, 3, 4, NULL, NULL);";

static void write_first_schema(void)
{
    close_queue();
    stele_path_empty(scratch_path("data"));
    stele_job_file file = stage("result", 'x');
    scratch_write(format("data/blobs/%s", file.hash), "x", 1);
    const char *sql = format("%s INSERT INTO files VALUES ('done', 'out', 0, 'result', NULL,"
                             " 'image/png', '%s')",
                             first_schema, file.hash);
    sqlite3 *old = NULL;
    ck_assert_int_eq(sqlite3_open(scratch_path("data/stele.db"), &old), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(old, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(old);
}

START_TEST(a_folder_of_the_first_schema_opens_whole)
{
    write_first_schema();
    stele_database *beside = NULL; /* As `stele keys` would be, with the old daemon running. */
    ASSERT_OK(stele_folder_open(&folder, scratch_path("data"), &err));
    ck_assert_int_eq(stele_schema_open(&beside, folder.root, NULL, &err), STELE_ERR_STATE);
    ASSERT_OK(reopen_queue());
    ck_assert_int_eq(result_of("done"), 'x');
    ck_assert(find("done").needs_review);
    stele_queue_counts counts;
    ASSERT_OK(stele_queue_count(queue, &counts, &err));
    ck_assert_int_eq(counts.jobs[STELE_KIND_RESTORE][STELE_JOB_ACCEPTED], 2);
    ck_assert_int_eq(counts.oldest_waiting, 2);

    ck_assert_str_eq(claim().id, "");
    scratch_write("models/vgg16.safetensors", "", 0);
    stele_claim claimed = claim();
    ck_assert_str_eq(claimed.id, "cut");
    ck_assert_str_eq(claim().id, "");
    ASSERT_OK(stele_claim_fail(queue, &claimed, STELE_CRASHED,
                               &(stele_error){.status = STELE_ERR_CRASH}, &err));
    ck_assert_int_eq(find("cut").status, STELE_JOB_FAILED);
}
END_TEST

START_TEST(opening_clears_only_steles_own_garbage)
{
    add((stele_new_job){0}, 'a');
    const char *hash = format("%s", stage("image", 'b').hash);
    scratch_write(format("data/blobs/%s", hash), "b", 1);
    run_sql(format("INSERT INTO holds VALUES ('%s', 'killed', 9000000000000000000)", hash));
    scratch_write("data/staging/job-abcdef/0", "", 0);
    scratch_write("data/workers/worker-0/out/result", "", 0);
    const char *theirs[] = {scratch_write("data/staging/squeezes/1.tif", "", 0),
                            scratch_write("data/blobs/notes.txt", "", 0)};
    ASSERT_OK(reopen_queue());
    AWAIT(count_blobs() == 2);
    ck_assert_int_eq(count_files(folder.staging), 1);
    ck_assert_int_eq(count_files(folder.workers), 0);
    ck_assert(access(theirs[0], F_OK) == 0 && access(theirs[1], F_OK) == 0);
}
END_TEST

START_TEST(blobs_outlive_a_lost_database)
{
    add((stele_new_job){0}, 'a');
    close_queue();
    unlink(scratch_path("data/stele.db"));
    ck_assert_int_eq(reopen_queue(), STELE_ERR_IO);
    ck_assert_int_eq(count_blobs(), 1);
}
END_TEST

START_TEST(kills_lose_no_job)
{
    close_queue();
    run_faults((fault_plan){.seed = 1, .kills = SANITIZED ? 2 : 6, .daemons = 1});
}
END_TEST

TESTS(alone)
{
    tcase_add_checked_fixture(tests, set_up_queue, close_queue);
    add_job_tests(tests);
    add_claim_tests(tests);
    add_blob_tests(tests);
    add_holding_tests(tests);
    tcase_add_test(tests, a_folder_of_the_first_schema_opens_whole);
    tcase_add_test(tests, opening_clears_only_steles_own_garbage);
    tcase_add_test(tests, blobs_outlive_a_lost_database);
    tcase_add_test(tests, kills_lose_no_job);
}
