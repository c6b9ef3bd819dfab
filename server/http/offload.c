#include "server/http/offload.h"

#include "server/http/intake.h"
#include "server/http/router.h"

/* The first also bounds how many JSON bodies are in memory at once. */
enum { STORING_THREADS = 8, OTHER_THREADS = 8, URGENT_THREADS = 2, MOST_ADDED = 64 };

struct stele_offload {
    GMutex lock;
    /* Apart, so that a cancel never waits for files to be stored or fetched. NULL once closed. */
    GThreadPool *storers, *urgent, *others;
    int added;
    atomic_bool is_closing;
};

static void run(void *item, void *)
{
    stele_exchange *exchange = item;
    bool resumes_itself = exchange->route->threading == STELE_ASYNCHRONOUS;
    if (stele_exchange_run(exchange) && resumes_itself) return;
    stele_intake_close(exchange);
    stele_exchange_resume(exchange);
}

stele_offload *stele_offload_open(void)
{
    stele_offload *offload = g_new0(stele_offload, 1);
    g_mutex_init(&offload->lock);
    offload->storers = g_thread_pool_new(run, NULL, STORING_THREADS, TRUE, NULL);
    offload->urgent = g_thread_pool_new(run, NULL, URGENT_THREADS, TRUE, NULL);
    offload->others = g_thread_pool_new(run, NULL, OTHER_THREADS, TRUE, NULL);
    return offload;
}

static GThreadPool *threads_for(const stele_offload *offload, const stele_exchange *exchange)
{
    if (exchange->intake) return offload->storers;
    return exchange->route->threading == STELE_URGENT ? offload->urgent : offload->others;
}

bool stele_offload_run(stele_exchange *exchange)
{
    stele_offload *offload = exchange->service->offload;
    g_mutex_lock(&offload->lock);
    GThreadPool *threads = threads_for(offload, exchange);
    if (threads) {
        MHD_suspend_connection(exchange->connection);
        g_thread_pool_push(threads, exchange, NULL);
    }
    g_mutex_unlock(&offload->lock);
    return threads;
}

static bool count_added(stele_offload *offload, int change)
{
    g_mutex_lock(&offload->lock);
    bool fits = offload->added + change <= MOST_ADDED;
    if (fits) offload->added += change;
    if (offload->storers)
        g_thread_pool_set_max_threads(offload->storers, STORING_THREADS + offload->added, NULL);
    g_mutex_unlock(&offload->lock);
    return fits;
}

bool stele_offload_add_thread(stele_offload *offload)
{
    return count_added(offload, 1);
}

void stele_offload_remove_thread(stele_offload *offload)
{
    count_added(offload, -1);
}

const atomic_bool *stele_offload_closing(const stele_offload *offload)
{
    return &offload->is_closing;
}

void stele_offload_close(stele_offload *offload)
{
    offload->is_closing = true;
    g_mutex_lock(&offload->lock);
    GThreadPool *all[] = {offload->storers, offload->urgent, offload->others};
    offload->storers = offload->urgent = offload->others = NULL;
    g_mutex_unlock(&offload->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_thread_pool_free(all[i], FALSE, TRUE);
}

void stele_offload_free(stele_offload *offload)
{
    g_mutex_clear(&offload->lock);
    g_free(offload);
}
