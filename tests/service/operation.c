/* What an operator sets: draining, limits and roles. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/service/daemon.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"

static long status_field(int process, const char *name)
{
    const char *status = read_file(format("/proc/%d/status", process), NULL);
    return strtol(strstr(status, name) + strlen(name), NULL, 10);
}

START_TEST(a_drain_finishes_the_running_job_and_starts_no_other)
{
    restart_with("STELE_DRAIN", "1h");
    int worker = await_worker(0);
    kill(worker, SIGSTOP);
    const char *running = submit(LIST(STONE, QUICK));
    await_status(running, "running");
    const char *queued = submit(LIST(STONE, QUICK));
    kill((int)status_field(worker, "PPid:"), SIGTERM);
    kill(worker, SIGTERM); /* As systemd would. */
    AWAIT(GET("/readyz").status == 503);
    assert_problem(POST("/v1/jobs", .form = LIST(STONE, QUICK)), 503, "", "stopping");
    kill(worker, SIGCONT);
    stop_daemon(0);

    setenv("STELE_ROLE", "serve", 1);
    start_daemon();
    ck_assert_int_eq(GET("/readyz").status, 200);
    ck_assert_int_eq(output_of(running, "result").status, 200);
    ck_assert_str_eq(text_of(GET(queued).json, "status"), "accepted");
}
END_TEST

START_TEST(a_drain_finishes_a_download)
{
    enum { MORE_THAN_SOCKETS_HOLD = 24 << 20 };
    restart_with("STELE_DRAIN", "1h");
    reply upload = POST("/v1/uploads", .body = keep(g_strnfill(MORE_THAN_SOCKETS_HOLD, 'x')));
    call *download = begin_request(
        (request){"GET", .path = format("%s/content", header_of(upload, "Location"))});
    await_text(download, "x");
    kill((int)status_field(await_worker(0), "PPid:"), SIGTERM);
    AWAIT(GET("/readyz").status == 503);
    ck_assert_int_eq(GET("/v1/jobs").status, 200);
    ck_assert_uint_eq(finish_request(download).size, MORE_THAN_SOCKETS_HOLD);
    stop_daemon(0);
    start_daemon();
}
END_TEST

/* Opening a FIFO waits for its writer, as a fetch from S3 waits for the file. */
START_TEST(a_cancel_passes_downloads_that_wait_for_the_store)
{
    restart_with("STELE_ROLE", "serve");
    const char *job = submit(LIST(STONE, QUICK));
    const char *hash = text_of(POST("/v1/uploads", .body = "slow").json, "id");
    const char *blob = scratch_path(format("data/blobs/%s", hash));
    ck_assert(unlink(blob) == 0 && mkfifo(blob, 0600) == 0);
    int downloads[32];
    for (int i = 0; i < COUNT(downloads); i++) {
        downloads[i] = connect_to_daemon();
        dprintf(downloads[i], "GET /v1/uploads/%s/content HTTP/1.0\r\n\r\n", hash);
    }
    ck_assert_str_eq(text_of(POST(format("%s/cancel", job)).json, "status"), "dismissed");

    int writer = open(blob, O_RDWR | O_CLOEXEC);
    for (int i = 0; i < COUNT(downloads); i++)
        close(downloads[i]);
    stop_daemon(SIGINT);
    close(writer);
}
END_TEST

START_TEST(a_full_queue_asks_the_client_to_come_back)
{
    restart_with("STELE_MAX_QUEUED", "1");
    kill(await_worker(0), SIGSTOP);
    await_status(submit(LIST(STONE, QUICK)), "running");
    const char *waiting = submit(LIST(STONE, QUICK));
    reply refused = POST("/v1/jobs", .form = LIST(STONE, QUICK));
    assert_problem(refused, 429, "", "full");
    ck_assert_str_ne(header_of(refused, "Retry-After"), "");
    POST(format("%s/cancel", waiting));
    submit(LIST(STONE, QUICK));
}
END_TEST

START_TEST(a_job_that_exhausts_memory_fails_alone_and_has_no_result)
{
    raster huge = raster_black(1024, 1024, 3, 255);
    raster mask = raster_mask(1024, 1024, (stele_box){0, 0, 1000, 1000});
    raster_save(&huge, "large.png");
    raster_save(&mask, "large-mask.png");
    reply expected = restore_stone();
    long usual = status_field(await_worker(0), "RssAnon:");
    restart_with("STELE_WORKER_MEMORY", format("%ldK", usual + 32768));

    const char *first = submit(LIST(STONE, QUICK)), *hungry = submit(LIST(ENDLESS));
    const char *third = submit(LIST(STONE, QUICK));
    await_status(third, "successful");
    ck_assert(same_body(output_of(first, "result"), expected));
    ck_assert(same_body(output_of(third, "result"), expected));
    json_t *error = json_object_get(await_status(hungry, "failed"), "error");
    ck_assert_str_eq(text_of(error, "type"), "/problems/memory");
    assert_problem(output_of(hungry, "result"), 409, "", "MiB that a worker may have");
}
END_TEST

START_TEST(a_nearly_full_disk_refuses_jobs_and_finishes_those_accepted)
{
    restart_with("STELE_ROLE", "serve");
    const char *accepted = submit(LIST(STONE, QUICK));
    unsetenv("STELE_ROLE");
    restart_with("STELE_MIN_FREE", "50000T");
    assert_problem(POST("/v1/jobs", .form = LIST(STONE, QUICK)), 507, "", "disk");
    await_status(accepted, "successful");
    ck_assert_int_eq(DELETE(accepted).status, 204);
}
END_TEST

START_TEST(a_wrong_setting_is_named)
{
    const char *const *flags = LIST("--role=both", "--retention=30", "--worker-memory=lots");
    for (; *flags; flags++) {
        program_result refused = RUN_STELE("serve", "--listen=127.0.0.1:0", *flags);
        ck_assert_int_eq(refused.status, 2);
        ck_assert_msg(strstr(refused.err, strchr(*flags, '=') + 1), "%s", refused.err);
    }
}
END_TEST

TESTS(operation)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, a_drain_finishes_the_running_job_and_starts_no_other);
    tcase_add_test(tests, a_drain_finishes_a_download);
    tcase_add_test(tests, a_cancel_passes_downloads_that_wait_for_the_store);
    tcase_add_test(tests, a_full_queue_asks_the_client_to_come_back);
    tcase_add_test(tests, a_job_that_exhausts_memory_fails_alone_and_has_no_result);
    tcase_add_test(tests, a_nearly_full_disk_refuses_jobs_and_finishes_those_accepted);
    tcase_add_test(tests, a_wrong_setting_is_named);
}
