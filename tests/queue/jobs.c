/* Adding, finding, counting and expiring jobs. */
#include <stdatomic.h>
#include <string.h>

#include "engine/random.h"
#include "server/jobs/internal.h"
#include "tests/queue/fixture.h"

static const stele_new_job plain;

START_TEST(a_repeat_gets_the_same_job_even_from_a_full_queue)
{
    settings.max_queued = 1;
    ASSERT_OK(reopen_queue());
    stele_new_job wanted = {"a", .idempotency_key = "key", .fingerprint = "1"};
    stele_job job = add(wanted, 'a');
    ASSERT_OK(reopen_queue());
    ck_assert_str_eq(add(wanted, 'a').id, job.id);
    wanted.fingerprint = "2";
    ck_assert_int_eq(try_to_add(wanted, 'b', &job), STELE_ERR_OPTION);
    ck_assert_int_eq(try_to_add((stele_new_job){.owner = "a"}, 'c', &job), STELE_ERR_BUSY);
    ck_assert_str_eq(find(job.id).id, job.id); /* A refusal gives no other job's id. */
    ck_assert_int_eq(stele_queue_check_room(queue, "a", &err), STELE_ERR_BUSY);
    AWAIT(count_blobs() == 1);
    wanted.owner = "b";
    add(wanted, 'b');
    claim();
    add((stele_new_job){.owner = "a"}, 'c');
}
END_TEST

START_TEST(no_owner_reaches_anothers_job)
{
    stele_job job = add((stele_new_job){.owner = "a"}, 'a'), seen;
    stele_stored_file file;
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof file);
    const stele_status refusals[] = {
        stele_queue_find(queue, "", job.id, &seen, &err),
        stele_queue_files(queue, "b", job.id, files, &err),
        stele_queue_output(queue, "b", job.id, "result", &file, &err),
        stele_queue_cancel(queue, "b", job.id, &(stele_job){0}, &err),
        stele_queue_delete(queue, "b", job.id, &err),
    };
    for (int i = 0; i < COUNT(refusals); i++)
        ck_assert_int_eq(refusals[i], STELE_ERR_ABSENT);
    ck_assert_int_eq(files->len, 0);
    ck_assert_int_eq(find(job.id).status, STELE_JOB_ACCEPTED);
}
END_TEST

/* The inputs of the jobs that pass, read in pages of two. */
static const char *list(stele_job_filter filter)
{
    GString *inputs = g_string_new(NULL);
    stele_job last;
    filter.owner = "";
    filter.page.limit = 2;
    for (bool more = true; more;) {
        g_autoptr(GArray) page = g_array_new(FALSE, FALSE, sizeof last);
        ASSERT_OK(stele_queue_list(queue, &filter, page, &err));
        for (unsigned i = 0; i < page->len; i++) {
            last = g_array_index(page, stele_job, i);
            g_string_append_c(inputs, input_of(last.id));
            filter.page.last_created = last.created;
            filter.page.last_id = last.id;
        }
        more = page->len;
    }
    return keep(g_string_free(inputs, FALSE));
}

START_TEST(listings_are_paged_and_filtered)
{
    stele_job jobs[5];
    for (int i = 0; i < COUNT(jobs); i++)
        jobs[i] = add((stele_new_job){.kind = i == 3 ? STELE_KIND_ALIGN : 0}, (char)('a' + i));
    succeed(claim(), '?');
    claim();
    add((stele_new_job){.owner = "another"}, 'z');
    ck_assert_str_eq(list((stele_job_filter){0}), "edcba");
    ck_assert_str_eq(list((stele_job_filter){.kind = "align"}), "d");
    ck_assert_str_eq(list((stele_job_filter){.needs_review = 1}), "a");
    unsigned begun = 1U << STELE_JOB_RUNNING | 1U << STELE_JOB_SUCCESSFUL;
    ck_assert_str_eq(list((stele_job_filter){.statuses = begun}), "ba");
    ck_assert_str_eq(list((stele_job_filter){.statuses = ~(1U << STELE_JOB_RUNNING)}), "edca");
    ck_assert_str_eq(list((stele_job_filter){.kind = "restore"}), "ecba");
    ck_assert_str_eq(list((stele_job_filter){.since = jobs[1].created, .until = jobs[4].created}),
                     "dcb");
}
END_TEST

START_TEST(counts_follow_every_change)
{
    stele_random random = {1};
    stele_job jobs[12];
    for (int i = 0; i < COUNT(jobs); i++)
        jobs[i] = add((stele_new_job){.owner = i % 2 ? "a" : "b"}, 'a');
    for (int step = 0; step < 24; step++) {
        const char *id = jobs[stele_random_below(&random, COUNT(jobs))].id;
        switch (stele_random_below(&random, 6)) {
        case 0: stele_queue_cancel(queue, NULL, id, &(stele_job){0}, &err); break;
        case 1: stele_queue_delete(queue, NULL, id, &err); break;
        case 2: succeed(claim(), 'a'); break;
        case 3: give_up(claim(), STELE_MAX_STRIKES); break;
        case 4: give_up(claim(), STELE_SUSPECT); break;
        default: claim();
        }
        stele_queue_counts counts;
        ASSERT_OK(stele_queue_count(queue, &counts, &err));
        for (int status = 0; stele_job_status_names[status]; status++)
            ck_assert_int_eq(counts.jobs[STELE_KIND_RESTORE][status],
                             run_sql(format("SELECT COUNT(*) AS n FROM jobs WHERE status = '%s'",
                                            stele_job_status_names[status])));
    }
}
END_TEST

START_TEST(lifetime_and_retention_run_from_a_jobs_end)
{
    stele_job kept = add(plain, 'a'),
              brief = add((stele_new_job){.lifetime = G_TIME_SPAN_DAY}, 'b');
    succeed(claim(), 'x');
    ASSERT_OK(stele_queue_expire(queue, INT64_MAX, &err));
    succeed(claim(), 'y');
    brief = find(brief.id);
    ck_assert_int_eq(brief.expires, brief.finished + G_TIME_SPAN_DAY);
    ASSERT_OK(stele_queue_expire(queue, brief.expires - 1, &err));
    ck_assert_int_eq(result_of(brief.id), 'y');
    ASSERT_OK(stele_queue_expire(queue, brief.expires, &err));
    ck_assert_int_eq(stele_queue_find(queue, NULL, brief.id, &brief, &err), STELE_ERR_ABSENT);
    ck_assert_int_eq(find(kept.id).expires, 0);

    settings.retention = 30 * G_TIME_SPAN_DAY;
    ASSERT_OK(reopen_queue());
    add(plain, 'c');
    int64_t expires = find(kept.id).expires;
    ASSERT_OK(stele_queue_expire(queue, expires - 1, &err));
    ck_assert_int_eq(result_of(kept.id), 'x');
    ASSERT_OK(stele_queue_expire(queue, expires, &err));
    AWAIT(count_blobs() == 1);
}
END_TEST

static atomic_int heard;

static void hear(void *wanted, const char *id)
{
    if (!g_strcmp0(id, wanted)) heard++;
}

START_TEST(listeners_hear_of_progress_and_of_what_they_missed)
{
    stele_job job = add(plain, 'a');
    stele_claim claimed = claim();
    stele_queue_listen(queue, hear, job.id);
    stele_claim_progress(queue, &claimed, &(stele_job_progress){"optimizing", 2, 5});
    AWAIT(heard);
    ck_assert_int_eq(find(job.id).progress.done, 2);
    stele_queue_unlisten(queue, job.id);

    heard = 0;
    stele_queue_listen(queue, hear, NULL);
    run_sql("INSERT INTO news VALUES (1000000, 'far ahead')");
    AWAIT(heard);
}
END_TEST

START_TEST(reading_does_not_wait_for_a_writer)
{
    stele_job job = add(plain, 'a');
    stele_transaction *writer = stele_transaction_begin(stele_queue_database(queue), STELE_WRITE);
    stele_sql(writer, "UPDATE jobs SET priority = $2 - $1", "[i, i]", 1, 8);
    ck_assert_int_eq(find(job.id).priority, 0);
    ASSERT_OK(stele_transaction_end(writer, &err));
    ck_assert_int_eq(find(job.id).priority, 7);
}
END_TEST

START_TEST(a_later_releases_database_is_refused)
{
    run_sql("INSERT INTO migrations VALUES (999)");
    ck_assert_int_eq(reopen_queue(), STELE_ERR_IO);
    ck_assert(strstr(err.detail, "schema 999"));
}
END_TEST

void add_job_tests(TCase *tests)
{
    tcase_add_test(tests, a_repeat_gets_the_same_job_even_from_a_full_queue);
    tcase_add_test(tests, no_owner_reaches_anothers_job);
    tcase_add_test(tests, listings_are_paged_and_filtered);
    tcase_add_test(tests, counts_follow_every_change);
    tcase_add_test(tests, lifetime_and_retention_run_from_a_jobs_end);
    tcase_add_test(tests, listeners_hear_of_progress_and_of_what_they_missed);
    tcase_add_test(tests, reading_does_not_wait_for_a_writer);
    tcase_add_test(tests, a_later_releases_database_is_refused);
}
