#include "tests/queue/faults.h"

#include <check.h>
#include <signal.h>
#include <stdlib.h>

#include "engine/random.h"
#include "server/jobs/schema.h"
#include "tests/queue/fleet.h"
#include "tests/queue/servers.h"
#include "tests/service/client.h"
#include "tests/support/pictures.h"
#include "tests/support/scratch.h"
#include "tests/support/weights.h"

enum { MOST_DAEMONS = 3, STONES = 4, MOST_UNFINISHED = 4 };

static fault_plan plan;
static fault_tally tally;
static machine machines[MOST_DAEMONS];
static atomic_bool kills_are_over;

/* The client's own. */
static GBytes *expected[STONES];
static GPtrArray *jobs; /* Paths; NULL once deleted. The nth is of stone n % STONES. */
static stele_random client_random;

/* Asks any daemon until one gives a final answer, as a patient client would. */
static GBytes *insist(const char *method, const char *path, const char *key,
                      const char *const *form)
{
    for (;; g_usleep(20000)) {
        const machine *each = &machines[stele_random_below(&client_random, plan.daemons)];
        g_autoptr(GBytes) body = NULL;
        long status = machine_ask(each, method, path, key, form, &body);
        if (status / 100 == 2 || (status == 404 && g_str_equal(method, "DELETE")))
            return g_steal_pointer(&body);
        ck_assert_msg(!status || status == 503, "%s %s: %ld %.*s", method, path, status,
                      (int)g_bytes_get_size(body), (const char *)g_bytes_get_data(body, NULL));
        tally.failed_requests++;
    }
}

static json_t *parse(GBytes *body)
{
    json_t *json = json_loadb(g_bytes_get_data(body, NULL), g_bytes_get_size(body), 0, NULL);
    g_bytes_unref(body);
    return json;
}

static void submit_next(void)
{
    const char *const *form =
        LIST(format("image=@stone-%u.png", jobs->len % STONES), "mask=@mask.png", "method=mesa",
             "iterations=8", "layer_weights=equal", "letter_height=12", "backbone=vgg16");
    json_auto_t *job = parse(insist("POST", "/v1/jobs", format("job-%u", jobs->len), form));
    g_ptr_array_add(jobs, (void *)format("/v1/jobs/%s", text_of(job, "id")));
}

static GBytes *await_result(const char *path)
{
    for (;; g_usleep(20000)) {
        json_auto_t *job = parse(insist("GET", path, NULL, NULL));
        if (!*text_of(job, "finished")) continue;
        ck_assert_msg(g_str_equal(text_of(job, "status"), "successful"), "%s: %s", path,
                      text_of(json_object_get(job, "error"), "detail"));
        tally.retried_jobs += json_integer_value(json_object_get(job, "attempts")) > 1;
        return insist("GET", format("%s/result", path), NULL, NULL);
    }
}

static void check_result(unsigned number, GBytes *result)
{
    ck_assert_msg(g_bytes_equal(result, expected[number % STONES]), "%s has another result",
                  (char *)jobs->pdata[number]);
    g_bytes_unref(result);
}

static void *keep_submitting(void *unused)
{
    for (unsigned next = jobs->len; !kills_are_over || next < jobs->len; next++) {
        while (!kills_are_over && jobs->len < next + MOST_UNFINISHED)
            submit_next();
        if (next == jobs->len) break;
        check_result(next, await_result(jobs->pdata[next]));
        if (!plan.deletes || next % 2) continue;
        g_bytes_unref(insist("DELETE", jobs->pdata[next], NULL, NULL));
        jobs->pdata[next] = NULL;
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
        g_bytes_unref(insist("DELETE", jobs->pdata[i], NULL, NULL));
        jobs->pdata[i] = NULL;
    }
    ck_assert(!g_bytes_equal(expected[0], expected[1]));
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
    machine_stop(victim, SIGKILL);
    /* Where another machine takes its place, only the lease can free its job. */
    machine_start(victim, victim->database && is_replaced);
    tally.daemon_kills++;
}

static json_int_t count(stele_transaction *transaction, const char *rows)
{
    return stele_row_integer(
        stele_sql_row(transaction, format("SELECT COUNT(*) AS n FROM %s", rows), "[]"), "n");
}

static void check_the_end(void)
{
    int kept = 0;
    for (unsigned i = 0; i < jobs->len; i++) {
        if (!jobs->pdata[i]) continue;
        check_result(i, insist("GET", format("%s/result", (char *)jobs->pdata[i]), NULL, NULL));
        kept++;
    }
    stele_error err;
    stele_database *database = NULL;
    ck_assert(!stele_schema_open(&database, machines->data, machines->database, &err));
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
    const char *database = is_shared ? new_database() : NULL,
               *store = is_shared ? new_store() : NULL;
    for (machine *each = machines; each < machines + plan.daemons; each++) {
        each->database = database;
        each->store = store;
        machine_start(each, true);
    }
    /* Kills come a job or two apart, however fast this machine is. */
    int most_pause = 3 * run_undisturbed();

    GThread *client = g_thread_new("client", keep_submitting, NULL);
    for (int i = 0; i < plan.kills; i++) {
        if (is_shared && i == plan.kills / 2) restart_servers();
        kill_one(&random, most_pause);
    }
    kills_are_over = true;
    g_thread_join(client);
    check_the_end();
    for (int i = 0; i < plan.daemons; i++)
        machine_stop(&machines[i], SIGTERM);
    tally.jobs = (int)jobs->len - STONES;
    return tally;
}
