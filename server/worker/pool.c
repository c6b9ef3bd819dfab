#include "server/worker/pool.h"

#include <stdatomic.h>

#include "api/problem.h"
#include "server/log.h"
#include "server/worker/attempt.h"
#include "server/worker/process.h"

enum {
    START_MILLISECONDS = 120000,
    CANCEL_MILLISECONDS = 1000, /* Then a worker that has not stopped is killed. */
    FIRST_REST_MILLISECONDS = 50,
    MAX_REST_DOUBLINGS = 7,
    MAX_FAILED_STARTS = 3, /* In a row, before a GPU is given up. */
    LANE_SHARE = 4,        /* The lane for short jobs takes one core in this many. */
};

typedef enum { UNNEEDED, RESTING, STARTING, IDLE, BUSY, CANCELLING, DISCARDED, RETIRED } phase;

/* A place for one worker after another. */
typedef struct {
    stele_pool *pool;
    int gpu;
    _Atomic phase phase;
    stele_process *process;
    uv_timer_t timer; /* Ends a rest, or a start or a cancellation that takes too long. */
    stele_attempt attempt;
    int deaths, failed_starts; /* Since the last finished task; since the last good start. */
} slot;

struct stele_pool {
    stele_pool_settings settings;
    atomic_bool has_gpu;
    bool stopping;
    int count; /* Of the slots that restore. One more follows: the lane for short jobs. */
    slot slots[];
};

static void start_worker(slot *slot);

static void on_timer(uv_timer_t *timer)
{
    slot *slot = timer->data;
    if (slot->process)
        stele_process_kill(slot->process);
    else
        start_worker(slot);
}

/* A timeout of 0 means none. */
static void enter(slot *slot, phase phase, int milliseconds)
{
    slot->phase = phase;
    uv_timer_stop(&slot->timer);
    if (milliseconds) uv_timer_start(&slot->timer, on_timer, milliseconds, 0);
}

static void give_up_gpu(slot *unfit)
{
    stele_pool *pool = unfit->pool;
    stele_log("giving up a worker for GPU %d", unfit->gpu);
    enter(unfit, RETIRED, 0);
    for (int i = 0; i < pool->count; i++)
        if (pool->slots[i].phase != RETIRED) return;

    stele_log("no GPU works; using the CPU");
    pool->has_gpu = false;
    for (int i = 0; i < MAX(pool->settings.workers, 1); i++) {
        pool->slots[i].gpu = -1;
        enter(&pool->slots[i], RESTING, FIRST_REST_MILLISECONDS);
    }
}

/* Each death in a row doubles the rest, so that a worker that cannot live does not spin. */
static void replace_worker(slot *slot)
{
    if (slot->phase == STARTING && slot->gpu >= 0 && ++slot->failed_starts == MAX_FAILED_STARTS) {
        give_up_gpu(slot);
        return;
    }
    enter(slot, RESTING, FIRST_REST_MILLISECONDS << slot->deaths);
    slot->deaths = MIN(slot->deaths + 1, MAX_REST_DOUBLINGS);
}

static void on_ended(void *context, const char *how)
{
    slot *slot = context;
    int id = stele_process_id(slot->process);
    slot->process = NULL;
    if (slot->phase == BUSY) {
        stele_error cause;
        stele_fail(&cause, STELE_ERR_CRASH, NULL,
                   "the worker died (%s); a job is tried %d times in all", how, STELE_MAX_CRASHES);
        stele_attempt_fail(&slot->attempt, &cause);
    }
    stele_attempt_abandon(&slot->attempt);
    if (slot->pool->stopping) return;
    stele_log("worker %d ended: %s", id, how);
    if (slot->phase == CANCELLING) slot->deaths = 0;
    replace_worker(slot);
}

static void take_next_job(slot *slot)
{
    enter(slot, IDLE, 0);
    json_auto_t *task = stele_attempt_begin(&slot->attempt);
    if (!task) return;
    stele_log("job %s: running on worker %d", slot->attempt.claim.id,
              stele_process_id(slot->process));
    enter(slot, BUSY, 0);
    stele_process_send(slot->process, task);
}

static void discard_worker(slot *slot)
{
    slot->phase = DISCARDED;
    if (slot->process) stele_process_kill(slot->process);
}

static void hear_task_news(slot *slot, json_t *message)
{
    json_t *progress = json_object_get(message, "progress");
    json_t *done = json_object_get(message, "done");
    if (progress) {
        stele_attempt_progress(&slot->attempt, progress);
        return;
    }
    stele_error cause = {0};
    if (done) {
        stele_attempt_succeed(&slot->attempt, done);
    } else {
        stele_error_unpack(&cause, json_object_get(message, "error"));
        stele_attempt_fail(&slot->attempt, &cause);
    }
    slot->deaths = 0;
    /* A back end's first failure sticks, so the next job needs a new process. */
    if (cause.status == STELE_ERR_DEVICE || cause.status == STELE_ERR_MEMORY)
        discard_worker(slot);
    else
        take_next_job(slot);
}

static void on_heard(void *context, json_t *message)
{
    slot *slot = context;
    const char *device = json_string_value(json_object_get(message, "ready"));
    if (slot->phase == BUSY || slot->phase == CANCELLING) {
        hear_task_news(slot, message);
    } else if (slot->phase == STARTING && device) {
        stele_log("worker %d is ready: %s", stele_process_id(slot->process), device);
        slot->failed_starts = 0;
        take_next_job(slot);
    }
}

static void start_worker(slot *slot)
{
    const stele_pool_settings *settings = &slot->pool->settings;
    g_auto(GStrv) environment = stele_worker_environment();
    int sharers = slot->attempt.kind == STELE_KIND_RESTORE ? settings->workers : LANE_SHARE;
    if (slot->gpu < 0 && sharers > 1) {
        /* OpenMP's threads spin while they wait, so workers must not share cores. */
        g_autofree char *share = g_strdup_printf("%u", MAX(g_get_num_processors() / sharers, 1));
        environment = g_environ_setenv(environment, "OMP_NUM_THREADS", share, FALSE);
    }
    enter(slot, STARTING, START_MILLISECONDS);
    stele_error err;
    if (stele_process_spawn(&slot->process, settings->loop, settings->program, slot->gpu,
                            environment, (stele_process_events){on_heard, on_ended, slot}, &err)) {
        stele_log("cannot start a worker: %s", err.detail);
        replace_worker(slot);
    }
}

stele_pool *stele_pool_start(stele_pool_settings settings)
{
    int count = settings.workers ? settings.workers : MAX(settings.gpus, 1);
    stele_pool *pool = g_malloc0(sizeof *pool + (count + 1) * sizeof *pool->slots);
    pool->settings = settings;
    pool->has_gpu = settings.gpus > 0;
    pool->count = count;
    for (int i = 0; i <= count; i++) {
        bool restores = i < count;
        slot *slot = &pool->slots[i];
        slot->pool = pool;
        slot->gpu = restores && settings.gpus ? i % settings.gpus : -1;
        slot->attempt = (stele_attempt){.queue = settings.queue,
                                        .folder = settings.folder,
                                        .kind = restores ? STELE_KIND_RESTORE : STELE_KIND_ALIGN};
        slot->timer.data = slot;
        uv_timer_init(settings.loop, &slot->timer);
        if (restores) start_worker(slot);
    }
    return pool;
}

void stele_pool_review(stele_pool *pool)
{
    for (slot *each = pool->slots; each <= pool->slots + pool->count; each++) {
        if (each->phase == UNNEEDED) {
            if (stele_queue_has_waiting(pool->settings.queue, each->attempt.kind))
                start_worker(each);
        } else if (each->phase == IDLE) {
            take_next_job(each);
        } else if (each->phase == BUSY &&
                   stele_queue_has_lapsed(pool->settings.queue, &each->attempt.claim)) {
            json_auto_t *cancel = json_pack("{s:b}", "cancel", true);
            enter(each, CANCELLING, CANCEL_MILLISECONDS);
            stele_process_send(each->process, cancel);
        }
    }
}

bool stele_pool_is_ready(const stele_pool *pool)
{
    for (int i = 0; i < pool->count; i++) {
        phase phase = pool->slots[i].phase;
        if (phase == IDLE || phase == BUSY || phase == CANCELLING) return true;
    }
    return false;
}

bool stele_pool_has_gpu(const stele_pool *pool)
{
    return pool->has_gpu;
}

void stele_pool_stop(stele_pool *pool)
{
    pool->stopping = true;
    for (int i = 0; i <= pool->count; i++) {
        discard_worker(&pool->slots[i]);
        uv_close((uv_handle_t *)&pool->slots[i].timer, NULL);
    }
}

void stele_pool_free(stele_pool *pool)
{
    g_free(pool);
}
