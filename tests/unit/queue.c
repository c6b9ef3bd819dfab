#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/random.h"
#include "server/jobs/database.h"
#include "server/worker/pool.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static stele_folder folder;
static stele_queue *queue;
static stele_error err;

#define ASSERT_OK(call) ck_assert_msg((call) == STELE_OK, "%s", err.detail)

static void ignore_change(void *context)
{
    (void)context;
}

static stele_status try_to_open(void)
{
    if (stele_folder_open(&folder, scratch_path("data"), &err)) return err.status;
    return stele_queue_open(&queue, &folder, (stele_queue_listener){ignore_change, NULL}, &err);
}

static void open_queue(void)
{
    ASSERT_OK(try_to_open());
}

static void close_queue(void)
{
    g_clear_pointer(&queue, stele_queue_close);
    stele_folder_close(&folder);
}

static stele_job_file stage(const char *role, char content)
{
    stele_job_file file = {role, "name", "text/plain",
                           .path = scratch_write("staged", &content, 1)};
    ASSERT_OK(stele_blob_seal(file.hash, file.path, &err));
    return file;
}

static stele_job add(char content, int64_t lifetime)
{
    json_auto_t *options = json_object();
    stele_job_file file = stage("image", content);
    stele_job job;
    stele_order order = {options, "auto", "vgg16", lifetime, &file, 1, STELE_KIND_RESTORE};
    ASSERT_OK(stele_queue_add(queue, &order, &job, &err));
    return job;
}

/* Its id is empty if no job was waiting. */
static stele_claim claim(void)
{
    stele_claim claimed;
    json_auto_t *task = NULL;
    ASSERT_OK(stele_queue_claim(queue, STELE_KIND_RESTORE, &claimed, &task, &err));
    return claimed;
}

static void succeed(stele_claim claimed, char content)
{
    stele_job_file file = stage("result", content);
    ASSERT_OK(stele_queue_succeed(queue, &claimed, &file, 1, false, &err));
}

/* 0 where there is none. */
static char result_of(const char *id)
{
    stele_job_output output;
    char content = 0;
    if (stele_queue_read(queue, id, "result", &output, &err)) return 0;
    ck_assert_int_eq(read(output.fd, &content, 1), 1);
    close(output.fd);
    return content;
}

START_TEST(only_the_latest_claim_may_finish)
{
    stele_job job = add('a', 0);
    stele_claim stale = claim();
    close_queue();
    open_queue();
    stele_claim current = claim();
    ck_assert(stele_queue_has_lapsed(queue, &stale) && !stele_queue_has_lapsed(queue, &current));
    succeed(stale, 'x');
    ck_assert_int_eq(result_of(job.id), 0);
    succeed(current, 'y');
    succeed(current, 'z');
    ck_assert_int_eq(result_of(job.id), 'y');
}
END_TEST

START_TEST(a_lifetime_runs_from_the_jobs_end)
{
    stele_job kept = add('a', 0), brief = add('b', G_TIME_SPAN_DAY);
    succeed(claim(), 'x');
    ASSERT_OK(stele_queue_expire(queue, INT64_MAX, &err));
    succeed(claim(), 'y');
    ASSERT_OK(stele_queue_find(queue, brief.id, &brief, &err));
    ck_assert_int_eq(brief.expires, brief.finished + G_TIME_SPAN_DAY);
    ASSERT_OK(stele_queue_expire(queue, brief.expires - 1, &err));
    ck_assert_int_eq(result_of(brief.id), 'y');
    ASSERT_OK(stele_queue_expire(queue, brief.expires, &err));
    ck_assert_int_eq(stele_queue_find(queue, brief.id, &brief, &err), STELE_ERR_ABSENT);
    ck_assert_int_eq(result_of(kept.id), 'x');
    ck_assert_int_eq(count_files(folder.blobs), 2);
}
END_TEST

typedef struct {
    stele_job job;
    char input, result; /* Each file is one letter. No input means no job. */
} expected_job;

static void assert_blobs_match(const expected_job *jobs, int count)
{
    bool used[256] = {false};
    for (const expected_job *each = jobs; each < jobs + count; each++) {
        used[(int)each->input] = used[(int)each->result] = true;
        ck_assert_int_eq(result_of(each->job.id), each->result);
    }
    int distinct = 0;
    for (int letter = 'a'; letter <= 'z'; letter++)
        distinct += used[letter];
    ck_assert_int_eq(count_files(folder.blobs), distinct);
}

START_TEST(blobs_are_exactly_those_of_living_jobs)
{
    stele_random random = {_i};
    expected_job jobs[6] = {0};
    for (int step = 0; step < 100; step++) {
        expected_job *picked = &jobs[stele_random_below(&random, COUNT(jobs))];
        char letter = (char)('a' + stele_random_below(&random, 5));
        if (!picked->input) {
            *picked = (expected_job){add(letter, 0), letter, 0};
        } else if (stele_random_below(&random, 2)) {
            stele_claim claimed = claim();
            succeed(claimed, letter);
            for (expected_job *each = jobs; each < jobs + COUNT(jobs); each++)
                if (each->input && g_str_equal(each->job.id, claimed.id)) each->result = letter;
        } else {
            ASSERT_OK(stele_queue_delete(queue, picked->job.id, &err));
            *picked = (expected_job){0};
        }
        assert_blobs_match(jobs, COUNT(jobs));
    }
}
END_TEST

START_TEST(a_job_whose_files_cannot_be_stored_is_not_added)
{
    json_auto_t *options = json_object();
    stele_job_file files[] = {stage("image", 'a'), stage("mask", 'a')}; /* One file, moved twice. */
    stele_job job;
    stele_order order = {options, "auto", "vgg16", 0, files, COUNT(files), STELE_KIND_RESTORE};
    ck_assert_int_eq(stele_queue_add(queue, &order, &job, &err), STELE_ERR_IO);
    ck_assert_str_eq(claim().id, "");
    ck_assert_int_eq(count_files(folder.blobs), 0);
}
END_TEST

START_TEST(opening_clears_only_steles_own_litter)
{
    add('a', 0);
    stele_job_file orphan = stage("image", 'b');
    ASSERT_OK(stele_blob_adopt(&folder, orphan.path, orphan.hash, &err));
    scratch_write("data/staging/job-abcdef/0", "", 0);
    const char *theirs[] = {scratch_write("data/staging/squeezes/1.tif", "", 0),
                            scratch_write("data/blobs/notes.txt", "", 0)};
    close_queue();
    open_queue();
    ck_assert_int_eq(count_files(folder.blobs), 2);
    ck_assert_int_eq(count_files(folder.staging), 1);
    ck_assert(access(theirs[0], F_OK) == 0 && access(theirs[1], F_OK) == 0);
}
END_TEST

START_TEST(blobs_outlive_a_lost_database)
{
    add('a', 0);
    close_queue();
    unlink(scratch_path("data/stele.db"));
    ck_assert_int_eq(try_to_open(), STELE_ERR_IO);
    ck_assert_int_eq(count_files(folder.blobs), 1);
}
END_TEST

START_TEST(a_later_releases_folder_is_refused)
{
    close_queue();
    stele_database *database = NULL;
    ASSERT_OK(stele_database_open(&database, scratch_path("data/stele.db"), &err));
    stele_database_begin(database);
    stele_sql(database, "INSERT INTO migrations VALUES ($2 - $1)", "[i, i]", 1, 1000);
    ASSERT_OK(stele_database_end(database, &err));
    stele_database_close(database);
    ck_assert_int_eq(try_to_open(), STELE_ERR_IO);
    ck_assert(strstr(err.detail, "schema 999"));
}
END_TEST

START_TEST(the_cpu_takes_over_from_gpus_that_do_not_work)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    ck_assert(freopen(scratch_path("log"), "w", stderr));
    uv_loop_t loop;
    uv_loop_init(&loop);
    stele_pool *pool = stele_pool_start(
        (stele_pool_settings){&loop, queue, &folder, built_path("stele"), .gpus = 2});
    ck_assert(stele_pool_has_gpu(pool));
    while (!stele_pool_is_ready(pool))
        uv_run(&loop, UV_RUN_ONCE);
    ck_assert(!stele_pool_has_gpu(pool));
    stele_pool_stop(pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    stele_pool_free(pool);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
}
END_TEST

TESTS(queue)
{
    tcase_add_checked_fixture(tests, open_queue, close_queue);
    tcase_add_test(tests, only_the_latest_claim_may_finish);
    tcase_add_test(tests, a_lifetime_runs_from_the_jobs_end);
    tcase_add_loop_test(tests, blobs_are_exactly_those_of_living_jobs, 0, 2);
    tcase_add_test(tests, a_job_whose_files_cannot_be_stored_is_not_added);
    tcase_add_test(tests, opening_clears_only_steles_own_litter);
    tcase_add_test(tests, blobs_outlive_a_lost_database);
    tcase_add_test(tests, a_later_releases_folder_is_refused);
    tcase_add_test(tests, the_cpu_takes_over_from_gpus_that_do_not_work);
}
