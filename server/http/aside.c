#include "server/http/aside.h"

#include "server/http/routes.h"

/* The first also bounds how many JSON bodies are in memory at once. */
enum { STORING_THREADS = 8, OTHER_THREADS = 8, URGENT_THREADS = 2, MOST_REPLACED = 64 };

struct stele_aside {
    GMutex lock;
    /* Apart, so that a cancel never waits for files to be stored or fetched. NULL once closed. */
    GThreadPool *storers, *urgent, *others;
    int replaced;
    atomic_bool is_closing;
};

static void run(void *item, void *context)
{
    (void)context;
    stele_exchange *exchange = item;
    bool resumes_itself = exchange->route->pace == STELE_LATER;
    exchange->work(exchange);
    if (!resumes_itself) stele_exchange_resume(exchange);
}

stele_aside *stele_aside_open(void)
{
    stele_aside *aside = g_new0(stele_aside, 1);
    g_mutex_init(&aside->lock);
    aside->storers = g_thread_pool_new(run, NULL, STORING_THREADS, TRUE, NULL);
    aside->urgent = g_thread_pool_new(run, NULL, URGENT_THREADS, TRUE, NULL);
    aside->others = g_thread_pool_new(run, NULL, OTHER_THREADS, TRUE, NULL);
    return aside;
}

bool stele_aside_run(stele_exchange *exchange, stele_handler *work)
{
    stele_aside *aside = exchange->service->aside;
    g_mutex_lock(&aside->lock);
    GThreadPool *threads = exchange->intake                        ? aside->storers
                           : exchange->route->pace == STELE_URGENT ? aside->urgent
                                                                   : aside->others;
    if (threads) {
        exchange->work = work;
        MHD_suspend_connection(exchange->connection);
        g_thread_pool_push(threads, exchange, NULL);
    }
    g_mutex_unlock(&aside->lock);
    return threads;
}

static bool count_replaced(stele_aside *aside, int change)
{
    g_mutex_lock(&aside->lock);
    bool fits = aside->replaced + change <= MOST_REPLACED;
    if (fits) aside->replaced += change;
    if (aside->storers)
        g_thread_pool_set_max_threads(aside->storers, STORING_THREADS + aside->replaced, NULL);
    g_mutex_unlock(&aside->lock);
    return fits;
}

bool stele_aside_replace(stele_aside *aside)
{
    return count_replaced(aside, 1);
}

void stele_aside_return(stele_aside *aside)
{
    count_replaced(aside, -1);
}

const atomic_bool *stele_aside_closing(const stele_aside *aside)
{
    return &aside->is_closing;
}

void stele_aside_close(stele_aside *aside)
{
    aside->is_closing = true;
    g_mutex_lock(&aside->lock);
    GThreadPool *all[] = {aside->storers, aside->urgent, aside->others};
    aside->storers = aside->urgent = aside->others = NULL;
    g_mutex_unlock(&aside->lock);
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_thread_pool_free(all[i], FALSE, TRUE);
}

void stele_aside_free(stele_aside *aside)
{
    g_mutex_clear(&aside->lock);
    g_free(aside);
}
