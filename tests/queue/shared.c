/* Many machines: PostgreSQL and S3. */
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/jobs/blobs.h"
#include "server/storage/s3.h"
#include "tests/queue/faults.h"
#include "tests/queue/fixture.h"
#include "tests/queue/servers.h"

static atomic_int heard;

static void hear(void *wanted, const char *id)
{
    if (!g_strcmp0(id, wanted)) heard++;
}

START_TEST(a_second_daemon_leaves_running_jobs_alone_and_hears_of_them)
{
    stele_job job = add((stele_new_job){0}, 'a');
    stele_claim claimed = claim();
    stele_folder elsewhere;
    stele_queue *other = NULL;
    ASSERT_OK(stele_folder_open(&elsewhere, scratch_path("elsewhere"), &err));
    ASSERT_OK(stele_queue_open(&other, &elsewhere, settings, &err));
    ck_assert(!stele_claim_has_lapsed(queue, &claimed));
    stele_queue_listen(other, hear, job.id);
    ASSERT_OK(stele_queue_cancel(queue, NULL, job.id, &(stele_job){0}, &err));
    AWAIT(heard);
    stele_queue_close(other);
    stele_folder_close(&elsewhere);
}
END_TEST

START_TEST(a_database_takes_only_its_own_store)
{
    const stele_queue_settings own = settings;
    const char *strangers[][3] = {
        {own.database, new_store(), "another store"},
        {own.database, NULL, "another store"},
        {new_database(), own.store, "another database"},
        {NULL, own.store, "another database"},
    };
    for (int i = 0; i < COUNT(strangers); i++) {
        settings.database = strangers[i][0];
        settings.store = strangers[i][1];
        ck_assert_int_eq(reopen_queue(), STELE_ERR_OPTION);
        ck_assert_msg(strstr(err.detail, strangers[i][2]), "%s", err.detail);
    }
    settings = own;
    ASSERT_OK(reopen_queue());
}
END_TEST

START_TEST(wrong_settings_are_named_and_no_secret_is_shown)
{
    const stele_queue_settings own = settings;
    const char *mistakes[][3] = {
        {"postgresql://stele:hunter2@[", own.store, "takes a URL"},
        {"postgresql://stele:a@hunter2@127.0.0.1:1/stele", own.store, "%40"},
        {"postgresql://127.0.0.1:hunter2/b@127.0.0.1:1/stele", own.store, "%2F"},
        {"/var/lib/stele.db", own.store, "postgresql://"},
        {own.database, "https://bucket", "s3://BUCKET"},
        {own.database, "s3://absent", "NoSuchBucket"},
    };
    for (int i = 0; i < COUNT(mistakes); i++) {
        settings.database = mistakes[i][0];
        settings.store = mistakes[i][1];
        ck_assert_int_ne(reopen_queue(), STELE_OK);
        ck_assert_msg(strstr(err.detail, mistakes[i][2]), "%s", err.detail);
        ck_assert(!strstr(err.detail, "hunter2"));
    }
    settings = own;
    setenv("AWS_SECRET_ACCESS_KEY", "wrong", 1);
    ck_assert_int_ne(reopen_queue(), STELE_OK);
    ck_assert_msg(strstr(err.detail, "403"), "%s", err.detail);
}
END_TEST

START_TEST(a_damaged_object_is_never_served)
{
    stele_job_file right = stage("image", 'a'), wrong = stage("image", 'b');
    stele_s3 *s3 = NULL;
    ASSERT_OK(stele_s3_open(&s3, settings.store, &err));
    ASSERT_OK(stele_s3_put(s3, right.hash, wrong.path, wrong.hash, &err));
    stele_s3_close(s3);
    int fd = -1;
    ck_assert_int_eq(stele_blob_open(&fd, queue, right.hash, &err), STELE_ERR_IO);
    ck_assert(strstr(err.detail, "damaged"));
}
END_TEST

/* As deploy/kubernetes/ asks for it. */
static json_int_t queue_depth(void)
{
    const char *query = strstr(read_file("deploy/kubernetes/scaling.yaml", NULL), "SELECT");
    int length = (int)(strstr(query, "targetQueryValue") - query);
    return run_sql(format("SELECT (%.*s) AS n", length, query));
}

START_TEST(an_autoscaler_gives_up_only_on_a_model_that_no_worker_has)
{
    add((stele_new_job){.model = "absent"}, 'a');
    add((stele_new_job){.device = "cuda"}, 'a');
    add((stele_new_job){0}, 'a');
    claim();
    ck_assert_int_eq(queue_depth(), 3);
    run_sql("UPDATE tallies SET latest = latest - 7 * 3600000000");
    ck_assert_int_eq(queue_depth(), 2);
}
END_TEST

START_TEST(a_frozen_database_is_given_up_and_leases_outlast_it)
{
    settings.database = format("%s&connect_timeout=2", settings.database);
    settings.lease = 2 * G_TIME_SPAN_SECOND;
    ASSERT_OK(reopen_queue());
    stele_job job = add((stele_new_job){0}, 'a');
    stele_claim claimed = claim();

    signal_postgres(SIGSTOP);
    stele_claim_drop(queue, &claimed); /* As if another daemon had it, and were slow to return. */
    stele_status read = stele_queue_find(queue, NULL, job.id, &(stele_job){0}, &err);
    stele_status written = stele_queue_cancel(queue, NULL, job.id, &(stele_job){0}, &err);
    int64_t thawed = g_get_real_time();
    signal_postgres(SIGCONT);
    ck_assert(read == STELE_ERR_UNAVAILABLE && written == STELE_ERR_UNAVAILABLE);

    stele_job now;
    AWAIT(!stele_queue_find(queue, NULL, job.id, &now, &err) && now.status != STELE_JOB_RUNNING);
    ck_assert_int_eq(now.status, STELE_JOB_ACCEPTED);
    ck_assert_int_ge(run_sql("SELECT latest AS n FROM tallies WHERE status = 'accepted'"),
                     thawed + settings.lease);
}
END_TEST

START_TEST(kills_and_a_restart_of_the_servers_lose_no_job)
{
    close_queue();
    run_faults((fault_plan){.seed = 1, .kills = SANITIZED ? 2 : 6, .daemons = 3});
}
END_TEST

TESTS(shared)
{
    tcase_add_unchecked_fixture(tests, start_servers, stop_servers);
    tcase_add_checked_fixture(tests, set_up_queue, close_queue);
    add_job_tests(tests);
    add_claim_tests(tests);
    add_blob_tests(tests);
    add_holding_tests(tests);
    tcase_add_test(tests, a_second_daemon_leaves_running_jobs_alone_and_hears_of_them);
    tcase_add_test(tests, a_database_takes_only_its_own_store);
    tcase_add_test(tests, wrong_settings_are_named_and_no_secret_is_shown);
    tcase_add_test(tests, a_damaged_object_is_never_served);
    tcase_add_test(tests, an_autoscaler_gives_up_only_on_a_model_that_no_worker_has);
    tcase_add_test(tests, a_frozen_database_is_given_up_and_leases_outlast_it);
    tcase_add_test(tests, kills_and_a_restart_of_the_servers_lose_no_job);
}
