#include "engine/models/models.h"
#include "server/jobs/needs.h"
#include "server/worker/slot.h"

enum { MAX_ERRANDS = 1024, ANNOUNCING_SECONDS = 15 };

static void wake_slots(void *context, const char *)
{
    stele_pool *pool = context;
    g_mutex_lock(&pool->lock);
    pool->wakeups++;
    g_cond_broadcast(&pool->woken);
    g_mutex_unlock(&pool->lock);
}

static void announce(void *queue)
{
    stele_backbones_announce(queue);
}

static void add_slot(stele_pool *pool, stele_lane lane, int gpu)
{
    stele_pool_slot *slot = &pool->slots[pool->count];
    slot->pool = pool;
    slot->lane = lane;
    slot->gpu = gpu;
    slot->number = pool->count++;
    slot->thread = g_thread_new("slot", stele_slot_keep, slot);
}

stele_pool *stele_pool_start(stele_pool_settings settings)
{
    int restorers = settings.workers ? settings.workers : MAX(settings.gpus, 1);
    if (settings.takes_no_jobs) restorers = 0;
    stele_pool *pool = g_malloc0(sizeof *pool + (restorers + 2) * sizeof *pool->slots);
    pool->settings = settings;
    pool->gpu_slots = settings.gpus ? restorers : 0;
    g_mutex_init(&pool->lock);
    g_cond_init(&pool->woken);
    for (int i = 0; i < restorers; i++)
        add_slot(pool, STELE_RESTORATIONS, settings.gpus ? i % settings.gpus : -1);
    add_slot(pool, STELE_ERRANDS, -1);
    if (!restorers) return pool;

    add_slot(pool, STELE_SHORT_JOBS, -1);
    stele_queue_listen(settings.queue, wake_slots, pool);
    if (stele_queue_is_shared(settings.queue))
        pool->announcer = stele_ticker_start("announcer", ANNOUNCING_SECONDS * G_TIME_SPAN_SECOND,
                                             announce, settings.queue);
    return pool;
}

static stele_status check_open(const stele_pool *pool, stele_error *err)
{
    if (!pool->is_draining) return STELE_OK;
    return stele_fail(err, STELE_ERR_UNAVAILABLE, NULL, "the service is stopping");
}

stele_status stele_pool_choose_needs(const stele_pool *pool, const stele_options *options,
                                     stele_new_job *new_job, stele_error *err)
{
    if (check_open(pool, err)) return err->status;
    if (new_job->kind != STELE_KIND_RESTORE) return STELE_OK; /* It runs on any CPU. */
    new_job->device = options->device == STELE_DEVICE_CUDA ? "cuda" : NULL;
    new_job->backbone = stele_options_backbone(options);
    new_job->model = *options->model ? options->model : NULL;

    /* The worker for this job may be on another machine, or not be started until the job waits. */
    stele_queue *queue = pool->settings.queue;
    if (stele_queue_is_shared(queue))
        return new_job->backbone ? STELE_OK
                                 : stele_backbones_best_announced(queue, &new_job->backbone, err);
    if (new_job->device && !pool->gpu_slots)
        return stele_fail(err, STELE_ERR_OPTION, "device",
                          "device is cuda, but this service has no working GPU; `stele doctor` "
                          "says why");
    if (new_job->model && stele_trained_check(new_job->model, err)) return err->status;
    return stele_backbone_choose(&new_job->backbone, new_job->backbone, err);
}

stele_status stele_pool_check_ready(const stele_pool *pool, stele_error *err)
{
    stele_database *database = stele_queue_database(pool->settings.queue);
    if (check_open(pool, err) ||
        stele_transaction_end(stele_transaction_begin(database, STELE_READ), err))
        return err->status;
    if (pool->settings.takes_no_jobs) return STELE_OK;
    if (stele_backbone_choose(&(const char *){NULL}, NULL, err)) return err->status;
    for (int i = 0; i < pool->count; i++)
        if (pool->slots[i].lane == STELE_RESTORATIONS && pool->slots[i].is_ready) return STELE_OK;
    return stele_fail(err, STELE_ERR_UNAVAILABLE, NULL, "no worker is running yet");
}

stele_status stele_pool_run_errand(stele_pool *pool, json_t *task, stele_errand_end *end,
                                   void *context, stele_error *err)
{
    stele_errand errand = {task, end, context};
    g_mutex_lock(&pool->lock);
    bool has_room = !pool->is_stopping && pool->errands.length < MAX_ERRANDS;
    if (has_room) g_queue_push_tail(&pool->errands, g_memdup2(&errand, sizeof errand));
    g_mutex_unlock(&pool->lock);
    wake_slots(pool, NULL);
    if (has_room) return STELE_OK;
    json_decref(task);
    if (check_open(pool, err)) return err->status;
    return stele_fail(err, STELE_ERR_BUSY, NULL, "too many requests are waiting for a worker");
}

stele_errand *stele_pool_take_errand(stele_pool *pool)
{
    g_mutex_lock(&pool->lock);
    stele_errand *errand = g_queue_pop_head(&pool->errands);
    g_mutex_unlock(&pool->lock);
    return errand;
}

bool stele_pool_refuse_errand(stele_pool *pool, const char *why)
{
    g_autofree stele_errand *errand = stele_pool_take_errand(pool);
    if (!errand) return false;
    stele_error failure;
    stele_fail(&failure, STELE_ERR_UNAVAILABLE, NULL, "%s", why);
    errand->end(errand->context, NULL, NULL, &failure);
    json_decref(errand->task);
    return true;
}

void stele_pool_drain(stele_pool *pool)
{
    pool->is_draining = true;
}

int stele_pool_running(const stele_pool *pool)
{
    int running = 0;
    for (int i = 0; i < pool->count; i++)
        running += pool->slots[i].is_running;
    return running;
}

void stele_pool_stop(stele_pool *pool)
{
    pool->is_draining = pool->is_stopping = true;
    stele_queue_unlisten(pool->settings.queue, pool);
    wake_slots(pool, NULL);
    stele_ticker_stop(pool->announcer);
    for (int i = 0; i < pool->count; i++)
        g_thread_join(pool->slots[i].thread);
    while (stele_pool_refuse_errand(pool, "the service is stopping"))
        continue;
}

void stele_pool_free(stele_pool *pool)
{
    if (!pool) return;
    g_cond_clear(&pool->woken);
    g_mutex_clear(&pool->lock);
    g_free(pool);
}
