#include "tests/queue/faults.h"

#include <check.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "engine/random.h"
#include "server/jobs/schema.h"
#include "tests/queue/servers.h"
#include "tests/service/client.h"
#include "tests/service/process.h"
#include "tests/support/pictures.h"
#include "tests/support/scratch.h"
#include "tests/support/weights.h"

enum { MOST_DAEMONS = 3, STONES = 4, MOST_UNFINISHED = 4 };

typedef struct {
    daemon_process daemon;
    const char *data;
    atomic_int port; /* 0 while it is down. */
} machine;

static fault_plan plan;
static fault_tally tally;
static machine machines[MOST_DAEMONS];
static atomic_bool kills_are_over;

/* The client's own. */
static reply expected[STONES];
static GPtrArray *jobs; /* Paths; NULL once deleted. The nth is of stone n % STONES. */
static stele_random client_random;

/* Returns once it listens. A new machine has a new data folder. */
static void machine_start(machine *each, bool is_new)
{
    static int made;
    if (is_new) {
        each->data = scratch_path(format("machine-%d", made++));
        each->daemon.log = format("%s.log", each->data);
    }
    const char *const *flags =
        LIST("--listen=127.0.0.1:0", "--data", each->data, "--lease=2s", "--min-free=0");
    /* A store that has just restarted may not be ready, and the daemon then says so and exits. */
    int port = 0;
    while (!(port = process_start(&each->daemon, flags)))
        ck_assert_msg(plan.daemons > 1, "no daemon; see %s", each->daemon.log);
    each->port = port;
}

/* The process id of its living worker, or 0. */
static int machine_worker(const machine *each)
{
    int id = process_latest_worker(&each->daemon);
    g_autofree char *path = g_strdup_printf("/proc/%d/status", id), *status = NULL;
    g_autofree char *parent = g_strdup_printf("PPid:\t%d\n", each->daemon.id);
    return g_file_get_contents(path, &status, NULL, NULL) && strstr(status, parent) ? id : 0;
}

/* Asks any daemon until one gives a final answer, as a patient client would. */
static reply insist(request asked)
{
    for (;; g_usleep(20000)) {
        asked.port = machines[stele_random_below(&client_random, plan.daemons)].port;
        reply got = asked.port ? try_request(asked) : (reply){0};
        if (got.status / 100 == 2 || (got.status == 404 && g_str_equal(asked.method, "DELETE")))
            return got;
        ck_assert_msg(!got.status || got.status == 503, "%s %s: %d %s", asked.method, asked.path,
                      got.status, got.body);
        tally.failed_requests++;
    }
}

static reply get_result(const char *path)
{
    return insist((request){"GET", .path = format("%s/result", path)});
}

static void delete_job(unsigned number)
{
    insist((request){"DELETE", .path = jobs->pdata[number]});
    jobs->pdata[number] = NULL;
}

static void submit_next(void)
{
    const char *const *form =
        LIST(format("image=@stone-%u.png", jobs->len % STONES), "mask=@mask.png", "method=mesa",
             "iterations=8", "layer_weights=equal", "letter_height=12", "backbone=vgg16");
    const char *key = format("Idempotency-Key: job-%u", jobs->len);
    json_t *job = insist((request){"POST", "/v1/jobs", LIST(key), .form = form}).json;
    g_ptr_array_add(jobs, (void *)format("/v1/jobs/%s", text_of(job, "id")));
}

static reply await_result(const char *path)
{
    for (;; g_usleep(20000)) {
        json_t *job = insist((request){"GET", .path = path}).json;
        if (!*text_of(job, "finished")) continue;
        ck_assert_msg(g_str_equal(text_of(job, "status"), "successful"), "%s: %s", path,
                      text_of(json_object_get(job, "error"), "detail"));
        tally.retried_jobs += json_integer_value(json_object_get(job, "attempts")) > 1;
        return get_result(path);
    }
}

static void check_result(unsigned number, reply result)
{
    ck_assert_msg(same_body(result, expected[number % STONES]), "%s has another result",
                  (char *)jobs->pdata[number]);
}

static void *keep_submitting(void *unused)
{
    for (unsigned next = jobs->len; !kills_are_over || next < jobs->len; next++) {
        while (!kills_are_over && jobs->len < next + MOST_UNFINISHED)
            submit_next();
        if (next == jobs->len) break;
        check_result(next, await_result(jobs->pdata[next]));
        if (!plan.deletes || next % 2) continue;
        delete_job(next);
        tally.deleted_jobs++;
    }
    return unused;
}

/* Returns the microseconds that the quickest job took, from submission to result. */
static int run_undisturbed(void)
{
    int64_t quickest = G_MAXINT;
    raster mask = raster_mask(48, 40, (stele_box){14, 12, 18, 16});
    raster_save(&mask, "mask.png");
    for (int i = 0; i < STONES; i++) {
        raster stone = raster_random(48, 40, 3, 255, i + 1);
        raster_save(&stone, format("stone-%d.png", i));
        int64_t began = g_get_monotonic_time();
        submit_next();
        expected[i] = await_result(jobs->pdata[i]);
        int64_t took = g_get_monotonic_time() - began;
        quickest = MIN(quickest, took);
        /* So that each result is stored again under fire. */
        delete_job(i);
    }
    ck_assert(!same_body(expected[0], expected[1]));
    return (int)quickest;
}

static void kill_one(stele_random *random, int most_microseconds)
{
    machine *victim = &machines[stele_random_below(random, plan.daemons)];
    bool takes_worker = stele_random_below(random, 2), is_replaced = !stele_random_below(random, 4);
    int worker = 0;
    while (!(worker = machine_worker(victim)))
        g_usleep(10000);
    g_usleep(stele_random_below(random, most_microseconds));
    if (takes_worker) {
        ck_assert_int_eq(kill(worker, SIGKILL), 0);
        while (machine_worker(victim) == worker)
            g_usleep(10000);
        tally.worker_kills++;
        return;
    }
    process_stop(&victim->daemon, SIGKILL);
    victim->port = 0;
    /* Where another machine takes its place, only the lease can free its job. */
    machine_start(victim, plan.daemons > 1 && is_replaced);
    tally.daemon_kills++;
}

static json_int_t count(stele_transaction *transaction, const char *rows)
{
    return stele_row_integer(
        stele_sql_row(transaction, format("SELECT COUNT(*) AS n FROM %s", rows), "[]"), "n");
}

static void check_the_end(const char *url)
{
    int kept = 0;
    for (unsigned i = 0; i < jobs->len; i++) {
        if (!jobs->pdata[i]) continue;
        check_result(i, get_result(jobs->pdata[i]));
        kept++;
    }
    stele_error err;
    stele_database *database = NULL;
    ck_assert(!stele_schema_open(&database, machines->data, url, &err));
    stele_transaction *transaction = stele_transaction_begin(database, STELE_READ);
    ck_assert_int_eq(count(transaction, "jobs"), kept);
    ck_assert_int_eq(count(transaction, "files WHERE role = 'result'"), kept);
    ck_assert_int_eq(count(transaction, "tallies WHERE status <> 'successful' AND jobs <> 0"), 0);
    ck_assert(!stele_transaction_end(transaction, &err));
    stele_database_close(database);
}

fault_tally run_faults(fault_plan wanted)
{
    plan = wanted;
    stele_random random = {plan.seed};
    client_random = (stele_random){~plan.seed};
    jobs = g_ptr_array_new();
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    setenv("OMP_NUM_THREADS", "1", 1);
    use_seeded_models("vgg16");
    bool is_shared = plan.daemons > 1;
    const char *database = is_shared ? new_database() : NULL;
    setenv("STELE_DATABASE", is_shared ? database : "", 1);
    setenv("STELE_STORE", is_shared ? new_store() : "", 1);
    for (int i = 0; i < plan.daemons; i++)
        machine_start(&machines[i], true);
    /* Kills come a job or two apart, however fast this machine is. */
    int most_pause = 3 * run_undisturbed();

    GThread *client = g_thread_new("client", keep_submitting, NULL);
    for (int i = 0; i < plan.kills; i++) {
        if (is_shared && i == plan.kills / 2) restart_servers();
        kill_one(&random, most_pause);
    }
    kills_are_over = true;
    g_thread_join(client);
    check_the_end(database);
    for (int i = 0; i < plan.daemons; i++)
        process_stop(&machines[i].daemon, SIGTERM);
    tally.jobs = (int)jobs->len - STONES;
    return tally;
}
