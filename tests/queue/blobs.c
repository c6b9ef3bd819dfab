/* Blobs stay for exactly as long as something refers to them. */
#include "server/jobs/blobs.h"

#include "engine/random.h"
#include "tests/queue/fixture.h"

static const stele_new_job plain;

typedef struct {
    stele_job job;
    char input, result; /* No input means no job. */
} expected_job;

static void assert_blobs_match(const expected_job *jobs, int count)
{
    bool used[256] = {false};
    for (const expected_job *each = jobs; each < jobs + count; each++) {
        used[(int)each->input] = used[(int)each->result] = true;
        ck_assert_int_eq(input_of(each->job.id), each->input);
        ck_assert_int_eq(result_of(each->job.id), each->result);
    }
    int distinct = 0;
    for (int letter = 'a'; letter <= 'z'; letter++)
        distinct += used[letter];
    AWAIT(count_blobs() == distinct); /* The sweeper may be half way through a deletion. */
}

START_TEST(blobs_are_exactly_those_of_living_jobs)
{
    stele_random random = {1};
    expected_job jobs[4] = {0};
    for (int step = 1; step <= 48; step++) {
        expected_job *picked = &jobs[stele_random_below(&random, COUNT(jobs))];
        char letter = (char)('a' + stele_random_below(&random, 5));
        if (!picked->input) {
            *picked = (expected_job){add(plain, letter), letter, 0};
        } else if (stele_random_below(&random, 2)) {
            stele_claim claimed = claim();
            succeed(claimed, letter);
            for (expected_job *each = jobs; each < jobs + COUNT(jobs); each++)
                if (each->input && g_str_equal(each->job.id, claimed.id)) each->result = letter;
        } else {
            ASSERT_OK(stele_queue_delete(queue, NULL, picked->job.id, &err));
            *picked = (expected_job){0};
        }
        if (step % 4 == 0) assert_blobs_match(jobs, COUNT(jobs));
    }
}
END_TEST

static void *add_read_and_delete(void *unused)
{
    for (int i = 0; i < 12; i++) {
        stele_job job = add(plain, 'a');
        ck_assert_int_eq(input_of(job.id), 'a');
        ASSERT_OK(stele_queue_delete(queue, NULL, job.id, &err));
    }
    return unused;
}

START_TEST(a_blob_that_keeps_coming_and_going_is_never_missed)
{
    GThread *other = g_thread_new(NULL, add_read_and_delete, NULL);
    add_read_and_delete(NULL);
    g_thread_join(other);
    stele_blobs_collect(queue);
    AWAIT(count_blobs() == 0);
}
END_TEST

START_TEST(a_held_blob_stays_until_its_hold_is_due)
{
    stele_job job = add(plain, 'a');
    run_sql("INSERT INTO holds SELECT hash, 'another daemon', 9000000000000000000 FROM files");
    ASSERT_OK(stele_queue_delete(queue, NULL, job.id, &err));
    ck_assert_int_eq(count_blobs(), 1);
    run_sql("UPDATE holds SET due = 1");
    stele_blobs_collect(queue);
    AWAIT(count_blobs() == 0);
}
END_TEST

START_TEST(a_job_may_name_only_blobs_that_are_stored)
{
    stele_job first = add(plain, 'a'), second;
    stele_job_file file = stage("image", 'a');
    file.path = NULL;
    const stele_new_job wanted = {.files = &file, .file_count = 1};
    second = add(wanted, 0);
    ASSERT_OK(stele_queue_delete(queue, NULL, first.id, &err));
    ck_assert_int_eq(input_of(second.id), 'a');
    ASSERT_OK(stele_queue_delete(queue, NULL, second.id, &err));
    ck_assert_int_eq(try_to_add(wanted, 0, &second), STELE_ERR_INPUT);
}
END_TEST

START_TEST(a_job_whose_files_cannot_be_stored_is_not_added)
{
    stele_job_file files[] = {stage("image", 'a'), stage("mask", 'b')};
    files[1].path = scratch_path("absent");
    stele_job job;
    ck_assert_int_eq(try_to_add((stele_new_job){.files = files, .file_count = 2}, 0, &job),
                     STELE_ERR_IO);
    ck_assert_str_eq(claim().id, "");
    AWAIT(count_blobs() == 0);
}
END_TEST

START_TEST(a_short_disk_refuses_new_jobs_and_lets_old_ones_finish)
{
    stele_job old = add(plain, 'a'), refused;
    settings.min_free = INT64_MAX;
    ASSERT_OK(reopen_queue());
    ck_assert_int_eq(try_to_add(plain, 'b', &refused), STELE_ERR_FULL);
    succeed(claim(), 'x');
    ck_assert_int_eq(result_of(old.id), 'x');
    ASSERT_OK(stele_queue_delete(queue, NULL, old.id, &err));
    AWAIT(count_blobs() == 0);
}
END_TEST

void add_blob_tests(TCase *tests)
{
    tcase_add_test(tests, blobs_are_exactly_those_of_living_jobs);
    tcase_add_test(tests, a_blob_that_keeps_coming_and_going_is_never_missed);
    tcase_add_test(tests, a_held_blob_stays_until_its_hold_is_due);
    tcase_add_test(tests, a_job_may_name_only_blobs_that_are_stored);
    tcase_add_test(tests, a_job_whose_files_cannot_be_stored_is_not_added);
    tcase_add_test(tests, a_short_disk_refuses_new_jobs_and_lets_old_ones_finish);
}
