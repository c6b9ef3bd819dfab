#include "server/ticker.h"

#include <glib.h>

struct stele_ticker {
    GThread *thread;
    int64_t period;
    void (*chore)(void *);
    void *context;
    GMutex lock; /* Guards all below. */
    GCond signal;
    bool woken, stopping;
};

static bool await_tick(stele_ticker *ticker)
{
    int64_t due = g_get_monotonic_time() + ticker->period;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&ticker->lock);
    while (!ticker->woken && g_cond_wait_until(&ticker->signal, locked, due))
        continue;
    ticker->woken = false;
    return !ticker->stopping;
}

static void *tick(void *context)
{
    stele_ticker *ticker = context;
    do
        ticker->chore(ticker->context);
    while (await_tick(ticker));
    return NULL;
}

stele_ticker *stele_ticker_start(const char *name, int64_t microseconds, void (*chore)(void *),
                                 void *context)
{
    stele_ticker *ticker = g_new(stele_ticker, 1);
    *ticker = (stele_ticker){.period = microseconds, .chore = chore, .context = context};
    g_mutex_init(&ticker->lock);
    g_cond_init(&ticker->signal);
    ticker->thread = g_thread_new(name, tick, ticker);
    return ticker;
}

static void wake(stele_ticker *ticker, bool to_stop)
{
    g_mutex_lock(&ticker->lock);
    ticker->woken = true;
    ticker->stopping |= to_stop;
    g_cond_signal(&ticker->signal);
    g_mutex_unlock(&ticker->lock);
}

void stele_ticker_wake(stele_ticker *ticker)
{
    wake(ticker, false);
}

void stele_ticker_stop(stele_ticker *ticker)
{
    if (!ticker) return;
    wake(ticker, true);
    g_thread_join(ticker->thread);
    g_cond_clear(&ticker->signal);
    g_mutex_clear(&ticker->lock);
    g_free(ticker);
}
