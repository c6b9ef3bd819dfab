#include "tests/service/daemon.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/pictures.h"
#include "tests/support/program.h"
#include "tests/support/weights.h"

const stele_box stone_damage = {22, 18, 22, 18};

static GPid daemon_id;

static const char *read_log(void)
{
    return read_file(scratch_path("log"), NULL);
}

/* A failed test must leave no daemon behind. */
static void die_with_test(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

const char *start_daemon_at(const char *address)
{
    const char *const *words = LIST(built_path("stele"), "serve", "--listen", address);
    setenv("STELE_DATA", scratch_path("data"), 1);
    int output = -1, log = open(scratch_write("log", "", 0), O_WRONLY | O_APPEND | O_CLOEXEC);
    ck_assert(g_spawn_async_with_pipes_and_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                               die_with_test, NULL, -1, -1, log, NULL, NULL, 0,
                                               &daemon_id, NULL, &output, NULL, NULL));
    enum { MOST = 256 };
    char *line = keep(g_malloc0(MOST));
    ck_assert_msg(read(output, line, MOST - 1) > 0, "no daemon: %.2000s", read_log());
    client_use_port((int)strtol(strrchr(line, ':') + 1, NULL, 10));
    close(output);
    close(log);
    return line;
}

void start_daemon(void)
{
    start_daemon_at("127.0.0.1:0");
}

void stop_daemon(int signal)
{
    int status = 0;
    ck_assert_int_gt(daemon_id, 0);
    kill(daemon_id, signal);
    ck_assert_int_eq(waitpid(daemon_id, &status, 0), daemon_id);
    daemon_id = 0;
    const char *log = read_log();
    ck_assert_msg(signal == SIGKILL || status == 0, "status %d: %.2000s", status, log);
    ck_assert_msg(!strstr(log, "Sanitizer") && !strstr(log, "runtime error"), "%.2000s", log);
}

static void write_pictures(void)
{
    raster pictures[] = {
        raster_random(67, 53, 3, 255, 1),
        raster_random(67, 53, 3, 255, 2),
        raster_mask(67, 53, stone_damage),
        raster_random(256, 256, 3, 255, 3),
        raster_mask(256, 256, (stele_box){80, 80, 96, 96}),
    };
    const char *const *names =
        LIST("image.png", "other.png", "mask.png", "large.png", "large-mask.png");
    for (int i = 0; i < COUNT(pictures); i++)
        raster_save(&pictures[i], names[i]);

    size_t size = 0;
    const char *whole = read_file(scratch_path("image.png"), &size);
    scratch_write("half.png", whole, size / 2);
    static const char page[] = "<!doctype html><title>Not Found</title>";
    scratch_write("page.html", page, sizeof page - 1);
    scratch_write("empty.png", "", 0);
}

void limit_daemons_files(rlim_t bytes)
{
    struct rlimit limit = {.rlim_cur = bytes, .rlim_max = RLIM_INFINITY};
    if (bytes != RLIM_INFINITY) ck_assert_int_eq(truncate(scratch_path("log"), 0), 0);
    ck_assert_int_eq(prlimit(daemon_id, RLIMIT_FSIZE, &limit, NULL), 0);
}

void set_up_service(void)
{
    /* The tests expect the CPU, on a machine with a GPU too. */
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    setenv("OMP_NUM_THREADS", "1", 1);
    setenv("SECRET", "for the daemon alone", 1);
    setenv("STELE_DRAIN", "0", 1);
    unsetenv("STELE_WORKERS");
    use_seeded_models("vgg16");
    write_pictures();
    start_daemon();
    AWAIT(GET("/readyz").status == 200);
}

void tear_down_service(void)
{
    if (daemon_id) stop_daemon(SIGTERM);
    ck_assert_int_eq(count_files(scratch_path("data/staging")), 0);
}

static int latest_worker(void)
{
    const char *log = read_log(), *ready = g_strrstr(log, " is ready");
    const char *line = ready ? g_strrstr_len(log, ready - log, "worker ") : NULL;
    return line ? (int)strtol(line + strlen("worker "), NULL, 10) : 0;
}

int await_worker(int old)
{
    int worker = 0;
    AWAIT((worker = latest_worker()) > 0 && worker != old);
    return worker;
}

const char *submit(const char *const *form)
{
    reply accepted = POST("/v1/jobs", .form = form);
    ck_assert_msg(accepted.status == 202, "%s", accepted.body);
    return header_of(accepted, "Location");
}

json_t *await_status(const char *job, const char *status)
{
    for (;; g_usleep(5000)) {
        reply now = GET(job);
        ck_assert_int_eq(now.status, 200);
        if (g_str_equal(text_of(now.json, "status"), status)) return now.json;
        ck_assert_msg(!*text_of(now.json, "finished"), "not %s: %s", status, now.body);
    }
}

reply output_of(const char *job, const char *name)
{
    return GET(format("%s/%s", job, name));
}

reply restore_stone(void)
{
    reply restored = POST("/v1/restore", .form = LIST(STONE, QUICK));
    ck_assert_msg(restored.status == 200, "%s", restored.body);
    return restored;
}

const char *job_of(reply restored)
{
    const char *link = header_of(restored, "Link");
    ck_assert(g_str_has_prefix(link, "</v1/jobs/"));
    return format("%.*s", (int)strcspn(link + 1, ">"), link + 1);
}

const char *base64_of(const char *name)
{
    size_t size = 0;
    const char *bytes = read_file(scratch_path(name), &size);
    return keep(g_base64_encode((const unsigned char *)bytes, size));
}
