/* Jobs through cancellation, deletion, crashes and restarts. A worker that a test has stopped
 * with SIGSTOP holds its job at `running` for as long as the test needs. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "server/jobs/claims.h"
#include "tests/service/daemon.h"
#include "tests/support/program.h"
#include "tests/support/weights.h"

static int steps_done(const char *job)
{
    json_t *progress = json_object_get(await_status(job, "running"), "progress");
    if (!g_str_equal(text_of(progress, "stage"), "optimizing")) return 0;
    return (int)json_integer_value(json_object_get(progress, "done"));
}

static const char *await_newest_job(void)
{
    json_t *job = NULL;
    AWAIT((job = json_array_get(json_object_get(GET("/v1/jobs").json, "jobs"), 0)));
    return text_of(json_object_get(job, "links"), "self");
}

static int freeze_worker(void)
{
    int worker = await_worker(0);
    ck_assert_int_eq(kill(worker, SIGSTOP), 0);
    return worker;
}

START_TEST(jobs_accepted_before_a_sigkill_finish_after_the_restart)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* So that the orphaned worker can be waited for. */
    int worker = freeze_worker(), status = 0;
    const char *running = submit(LIST(STONE, QUICK));
    await_status(running, "running");
    const char *queued = submit(LIST(STONE, QUICK));
    stop_daemon(SIGKILL);
    ck_assert_int_eq(waitpid(worker, &status, 0), worker);
    ck_assert(WIFSIGNALED(status));

    use_seeded_models("vgg19"); /* A better backbone arrives, but these jobs keep theirs. */
    start_daemon();
    await_status(running, "successful");
    await_status(queued, "successful");
    reply undisturbed = POST("/v1/restore", .form = LIST(STONE, QUICK, "backbone=vgg16"));
    ck_assert(same_body(output_of(running, "result"), undisturbed));
    ck_assert(same_body(output_of(queued, "result"), undisturbed));
    ck_assert(!same_body(restore_stone(), undisturbed));
}
END_TEST

START_TEST(restarts_do_not_count_against_a_job)
{
    const char *job = submit(LIST(ENDLESS));
    for (int i = 0; i <= STELE_MAX_STRIKES / STELE_CRASHED; i++) {
        await_status(job, "running");
        stop_daemon(i % 2 ? SIGINT : SIGKILL);
        start_daemon();
    }
    AWAIT(steps_done(job) > 0);
}
END_TEST

START_TEST(a_killed_worker_is_replaced_and_its_job_retried)
{
    int worker = freeze_worker();
    const char *job = submit(LIST(STONE, QUICK));
    await_status(job, "running");
    kill(worker, SIGKILL);
    await_status(job, "successful");
    ck_assert(same_body(output_of(job, "result"), restore_stone()));
}
END_TEST

START_TEST(a_job_that_keeps_killing_workers_fails)
{
    const char *job = submit(LIST(ENDLESS));
    for (int i = 0, worker = 0; i < STELE_MAX_STRIKES / STELE_CRASHED; i++) {
        worker = await_worker(worker);
        await_status(job, "running");
        kill(worker, SIGABRT);
    }
    json_t *error = json_object_get(await_status(job, "failed"), "error");
    ck_assert_str_eq(text_of(error, "type"), "/problems/crash");
    restore_stone();
}
END_TEST

START_TEST(a_long_job_shows_progress_and_can_be_cancelled)
{
    const char *running = submit(LIST(ENDLESS)), *queued = submit(LIST(ENDLESS));
    AWAIT(steps_done(running) > 0);
    ck_assert_int_eq(GET("/healthz").status, 200);
    ck_assert_int_eq(GET("/readyz").status, 200);
    assert_problem(output_of(running, "result"), 409, "", "running");
    assert_problem(output_of(queued, "result"), 409, "", "accepted");

    ck_assert_str_eq(text_of(POST(format("%s/cancel", queued)).json, "status"), "dismissed");
    ck_assert_str_eq(text_of(POST(format("%s/cancel", running)).json, "status"), "dismissed");
    restore_stone();
    assert_problem(output_of(running, "result"), 409, "", "dismissed");
    ck_assert(json_is_null(json_object_get(GET(queued).json, "started")));
}
END_TEST

START_TEST(a_worker_that_ignores_a_cancel_is_killed)
{
    int worker = freeze_worker();
    const char *job = submit(LIST(STONE, QUICK));
    await_status(job, "running");
    POST(format("%s/cancel", job));
    restore_stone();
    ck_assert_int_ne(await_worker(0), worker);
    await_status(job, "dismissed");
}
END_TEST

START_TEST(deleting_takes_only_the_jobs_own_files)
{
    const char *first = submit(LIST(STONE, QUICK)), *second = submit(LIST(STONE, QUICK));
    const char *endless = submit(LIST(ENDLESS));
    await_status(endless, "running");
    reply result = output_of(first, "result");
    ck_assert_int_eq(DELETE(first).status, 204);
    ck_assert_int_eq(GET(first).status, 404);
    ck_assert_str_eq(text_of(POST(format("%s/cancel", second)).json, "status"), "successful");
    ck_assert(same_body(output_of(second, "result"), result));

    ck_assert_int_eq(DELETE(second).status, 204);
    ck_assert_int_eq(DELETE(endless).status, 204);
    ck_assert_int_eq(count_files(scratch_path("data/blobs")), 0);
    restore_stone();
}
END_TEST

START_TEST(a_disconnect_cancels_a_waiting_request)
{
    call *waiting = begin_request((request){"POST", "/v1/restore", .form = LIST(ENDLESS)});
    const char *job = await_newest_job();
    await_status(job, "running");
    hang_up(waiting);
    await_status(job, "dismissed");
    restore_stone();
}
END_TEST

START_TEST(stalled_and_waiting_clients_hold_up_no_probe)
{
    enum { CLIENTS = 24 }; /* More than the server has threads. */
    int worker = freeze_worker();
    const char *const *unfinished = LIST("Content-Type: application/json", "Content-Length: 99");
    call *stalled[CLIENTS], *waiting[CLIENTS];
    for (int i = 0; i < CLIENTS; i++) {
        stalled[i] = begin_request((request){"POST", "/v1/jobs", unfinished, .body = "{"});
        waiting[i] = begin_request((request){"POST", "/v1/restore", .form = LIST(STONE, QUICK)});
    }
    ck_assert_int_eq(GET("/healthz").status, 200);
    kill(worker, SIGCONT);
    reply expected = restore_stone();
    for (int i = 0; i < CLIENTS; i++) {
        hang_up(stalled[i]);
        ck_assert(same_body(finish_request(waiting[i]), expected));
    }
    AWAIT(count_files(scratch_path("data/staging")) == 0);
}
END_TEST

START_TEST(stopping_tells_a_waiting_client_where_its_job_is)
{
    freeze_worker();
    call *waiting = begin_request((request){"POST", "/v1/restore", .form = LIST(STONE, QUICK)});
    const char *job = await_newest_job();
    stop_daemon(SIGTERM);
    reply told = finish_request(waiting);
    assert_problem(told, 503, "", "stopping");
    ck_assert(strstr(header_of(told, "Link"), job));
    start_daemon();
    await_status(job, "successful");
}
END_TEST

START_TEST(a_full_disk_refuses_jobs_and_strands_none)
{
    const char *old = submit(LIST(STONE, QUICK));
    await_status(old, "successful");
    int worker = freeze_worker();
    const char *job = submit(LIST(STONE, QUICK));
    await_status(job, "running");

    scratch_write("log", "", 0); /* The limit holds for it too. */
    limit_daemons_files(4096);
    assert_problem(POST("/v1/jobs", .form = LIST(STONE)), 500, "image", "cannot store");
    kill(worker, SIGCONT);
    AWAIT(strstr(read_file(scratch_path("log"), NULL), "must wait"));
    reply kept = output_of(old, "result");

    limit_daemons_files(RLIM_INFINITY);
    await_status(job, "successful");
    ck_assert(same_body(restore_stone(), kept));
}
END_TEST

START_TEST(a_second_worker_runs_jobs_beside_the_first)
{
    restart_with("STELE_WORKERS", "2");
    const char *endless = submit(LIST(ENDLESS));
    restore_stone();
    await_status(endless, "running");
}
END_TEST

START_TEST(a_worker_has_only_the_variables_it_needs)
{
    size_t size = 0;
    const char *variables = read_file(format("/proc/%d/environ", await_worker(0)), &size);
    ck_assert(memmem(variables, size, "OMP_NUM_THREADS=1", strlen("OMP_NUM_THREADS=1")));
    ck_assert(!memmem(variables, size, "SECRET", strlen("SECRET")));
}
END_TEST

/* Were it closed, the next file that the worker opened would get its libraries' complaints. */
START_TEST(a_worker_keeps_the_daemons_standard_error)
{
    const char *log = keep(g_file_read_link(format("/proc/%d/fd/2", await_worker(0)), NULL));
    ck_assert(log && strstr(read_file(log, NULL), "is ready"));
}
END_TEST

START_TEST(a_data_folder_takes_one_daemon)
{
    const char *job = submit(LIST(ENDLESS));
    await_status(job, "running");
    program_result second = RUN_STELE("serve", "--listen=127.0.0.1:0");
    ck_assert_int_eq(second.status, 1);
    ck_assert(strstr(second.err, "another stele"));
    ck_assert_int_eq(count_files(scratch_path("data/workers")), 1);
}
END_TEST

TESTS(lifecycle)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, jobs_accepted_before_a_sigkill_finish_after_the_restart);
    tcase_add_test(tests, restarts_do_not_count_against_a_job);
    tcase_add_test(tests, a_killed_worker_is_replaced_and_its_job_retried);
    tcase_add_test(tests, a_job_that_keeps_killing_workers_fails);
    tcase_add_test(tests, a_long_job_shows_progress_and_can_be_cancelled);
    tcase_add_test(tests, a_worker_that_ignores_a_cancel_is_killed);
    tcase_add_test(tests, deleting_takes_only_the_jobs_own_files);
    tcase_add_test(tests, a_disconnect_cancels_a_waiting_request);
    tcase_add_test(tests, stalled_and_waiting_clients_hold_up_no_probe);
    tcase_add_test(tests, stopping_tells_a_waiting_client_where_its_job_is);
    tcase_add_test(tests, a_full_disk_refuses_jobs_and_strands_none);
    tcase_add_test(tests, a_second_worker_runs_jobs_beside_the_first);
    tcase_add_test(tests, a_worker_has_only_the_variables_it_needs);
    tcase_add_test(tests, a_worker_keeps_the_daemons_standard_error);
    tcase_add_test(tests, a_data_folder_takes_one_daemon);
}
