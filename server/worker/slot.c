#include "server/worker/slot.h"

#include "server/log.h"

enum {
    START_SECONDS = 120,
    LOOK_MILLISECONDS = 100,
    IDLE_MILLISECONDS = 500, /* Between looks at an idle worker, and for newly installed weights. */
    FIRST_REST_MILLISECONDS = 50,
    MAX_REST_DOUBLINGS = 7,
    MAX_FAILED_STARTS = 3, /* In a row, before a GPU is given up. */
    LANE_SHARE = 4,        /* A lane for short work takes one core in this many. */
};

/* Returns sooner if the pool stops; or, where `seen` is given, if it was woken since then. */
static void nap(stele_pool *pool, int milliseconds, unsigned *seen)
{
    int64_t due = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    g_mutex_lock(&pool->lock);
    while (!pool->is_stopping && (!seen || *seen == pool->wakeups) &&
           g_cond_wait_until(&pool->woken, &pool->lock, due))
        continue;
    if (seen) *seen = pool->wakeups;
    g_mutex_unlock(&pool->lock);
}

/* Each trouble in a row doubles the rest, so that what cannot work does not spin. */
static void rest(stele_pool_slot *slot)
{
    slot->is_ready = slot->process.id;
    nap(slot->pool, FIRST_REST_MILLISECONDS << slot->troubles, NULL);
    slot->troubles = MIN(slot->troubles + 1, MAX_REST_DOUBLINGS);
}

/* OpenMP's threads spin while they wait, so workers must not share cores. That holds with a GPU
 * too: most of `auto` runs on the CPU. 0 means all of them. */
static int share_of_cores(const stele_pool_slot *slot)
{
    int restorers = MAX(slot->pool->settings.workers, slot->pool->gpu_slots);
    int sharers = slot->lane == STELE_RESTORATIONS ? restorers : LANE_SHARE;
    return sharers > 1 ? MAX((int)g_get_num_processors() / sharers, 1) : 0;
}

static bool await_readiness(stele_pool_slot *slot)
{
    int64_t due = g_get_monotonic_time() + START_SECONDS * G_TIME_SPAN_SECOND;
    while (!slot->process.is_unheard && !slot->pool->is_stopping && g_get_monotonic_time() < due) {
        json_auto_t *message = stele_process_hear(&slot->process, LOOK_MILLISECONDS);
        const char *device = json_string_value(json_object_get(message, "ready"));
        if (!device) continue;
        stele_log("worker %d is ready: %s", slot->process.id, device);
        return true;
    }
    return false;
}

/* Waits until no GPU is left, and then goes on with the CPU if that needs this slot. */
static void give_up_gpu(stele_pool_slot *slot)
{
    stele_pool *pool = slot->pool;
    stele_log("giving up a worker for GPU %d", slot->gpu);
    if (--pool->gpu_slots == 0) stele_log("no GPU works; using the CPU");
    while (!pool->is_stopping &&
           (pool->gpu_slots || slot->number >= MAX(pool->settings.workers, 1)))
        nap(pool, LOOK_MILLISECONDS, NULL);
    slot->gpu = -1;
}

static void start_worker(stele_pool_slot *slot)
{
    const stele_pool_settings *settings = &slot->pool->settings;
    g_autofree char *folder =
        g_strdup_printf("%s/worker-%d", settings->folder->workers, slot->number);
    stele_process_settings wanted = {
        .program = settings->program,
        .folder = folder,
        .gpu = slot->gpu,
        .threads = share_of_cores(slot),
    };
    stele_error err;
    bool spawned = !stele_process_spawn(&slot->process, wanted, &err);
    if (!spawned) stele_log("cannot start a worker: %s", err.detail);
    slot->is_ready = spawned && await_readiness(slot);
    if (slot->is_ready) {
        slot->failed_starts = 0;
        return;
    }
    stele_process_end(&slot->process);
    while (slot->lane == STELE_ERRANDS && stele_pool_refuse_errand(slot->pool, "no worker starts"))
        continue;
    if (spawned && slot->gpu >= 0 && ++slot->failed_starts == MAX_FAILED_STARTS)
        give_up_gpu(slot);
    else
        rest(slot);
}

static stele_claimant claimant_of(const stele_pool_slot *slot)
{
    const unsigned restorations = 1U << STELE_KIND_RESTORE;
    return (stele_claimant){slot->lane == STELE_RESTORATIONS ? restorations : ~restorations,
                            slot->gpu >= 0};
}

static bool has_work(stele_pool_slot *slot)
{
    stele_pool *pool = slot->pool;
    if (slot->lane != STELE_ERRANDS)
        return !pool->is_draining &&
               stele_queue_has_waiting(pool->settings.queue, claimant_of(slot));
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&pool->lock);
    return pool->errands.length;
}

static bool run_job(stele_pool_slot *slot, const stele_attempt *attempt)
{
    stele_claim claim;
    stele_error err;
    json_auto_t *task = NULL;
    slot->is_running = true; /* First, or a drain could end between the claim and this. */
    bool is_well =
        slot->pool->is_draining ||
        !stele_queue_claim(attempt->settings->queue, claimant_of(slot), &claim, &task, &err);
    if (!is_well) stele_log("jobs must wait: %s", err.detail);
    if (task) is_well = stele_attempt_job(attempt, &claim, task);
    slot->is_running = false;
    return is_well;
}

static void work(stele_pool_slot *slot)
{
    stele_pool *pool = slot->pool;
    const stele_attempt attempt = {&pool->settings, &slot->process, &pool->is_stopping};
    g_autofree stele_errand *errand =
        slot->lane == STELE_ERRANDS ? stele_pool_take_errand(pool) : NULL;
    if (errand) {
        stele_attempt_errand(&attempt, errand->task, errand->end, errand->context);
        json_decref(errand->task);
    }
    if (slot->lane == STELE_ERRANDS || run_job(slot, &attempt))
        slot->troubles = 0;
    else
        rest(slot);
}

void *stele_slot_keep(void *context)
{
    stele_pool_slot *slot = context;
    stele_process *process = &slot->process;
    for (unsigned seen = 0; !slot->pool->is_stopping;) {
        /* An idle worker has nothing to say, so this only finds out whether it has died. */
        if (process->id) json_decref(stele_process_hear(process, 0));
        if (process->is_unheard) {
            stele_process_end(process);
            rest(slot);
        } else if (!process->id && (slot->lane == STELE_RESTORATIONS || has_work(slot))) {
            start_worker(slot);
        } else if (process->id && has_work(slot)) {
            work(slot);
        } else {
            nap(slot->pool, IDLE_MILLISECONDS, &seen);
        }
    }
    stele_process_end(process);
    return NULL;
}
