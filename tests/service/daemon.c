#include "tests/service/daemon.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/pictures.h"
#include "tests/support/weights.h"

const stele_box stone_damage = {22, 18, 22, 18};

static daemon_process process;

const char *start_daemon_at(const char *address)
{
    setenv("STELE_DATA", scratch_path("data"), 1);
    process.log = scratch_write("log", "", 0);
    int port = process_start(&process, LIST("--listen", address));
    ck_assert_msg(port, "no daemon: %.2000s", read_file(process.log, NULL));
    client_use_port(port);
    return process.greeting;
}

void start_daemon(void)
{
    start_daemon_at("127.0.0.1:0");
}

void stop_daemon(int signal)
{
    process_stop(&process, signal);
}

void restart_with(const char *variable, const char *value)
{
    stop_daemon(SIGINT);
    setenv(variable, value, 1);
    start_daemon();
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
    ck_assert_int_eq(prlimit(process.id, RLIMIT_FSIZE, &limit, NULL), 0);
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
    if (process.id) stop_daemon(SIGTERM);
    ck_assert_int_eq(count_files(scratch_path("data/staging")), 0);
}

int await_worker(int old)
{
    int worker = 0;
    AWAIT((worker = process_latest_worker(&process)) > 0 && worker != old);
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
