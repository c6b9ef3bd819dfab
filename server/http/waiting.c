#include "server/http/waiting.h"

#include <poll.h>

/* In microseconds. The room rests after a round for as many times REST as it woke, so that a crowd
 * hears of progress less often and leaves time for other requests. */
enum { ROUND = 250000, REST = 500 };

struct stele_waiter {
    stele_exchange *exchange;
    int fd;
    int64_t until;
    stele_job latest;
    bool asleep, has_news, gone, hung_up;
};

struct stele_waiting_room {
    stele_queue *queue;
    GThread *thread;
    GMutex lock; /* Guards all below, and the waiters. */
    GCond woken;
    GPtrArray *waiters;
    GHashTable *stale; /* The ids of jobs that have changed since the last round. */
    bool all_stale, closed;
};

static GHashTable *new_id_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void mark_stale(stele_waiting_room *room, const char *id)
{
    if (id)
        g_hash_table_insert(room->stale, g_strdup(id), NULL);
    else
        room->all_stale = true;
    g_cond_signal(&room->woken);
}

static void hear(void *context, const char *id)
{
    stele_waiting_room *room = context;
    g_mutex_lock(&room->lock);
    if (room->waiters->len) mark_stale(room, id);
    g_mutex_unlock(&room->lock);
}

static stele_waking waking_of(const stele_waiting_room *room, const stele_waiter *waiter)
{
    if (waiter->has_news) return STELE_NEWS;
    if (waiter->gone) return STELE_JOB_GONE;
    if (waiter->hung_up) return STELE_HUNG_UP;
    if (room->closed) return STELE_CLOSING;
    return g_get_monotonic_time() >= waiter->until ? STELE_TIME_UP : STELE_ASLEEP;
}

typedef struct {
    stele_job job;
    stele_status status;
} lookup;

/* From the id of each stale job that somebody waits for to its lookup. Unlocks meanwhile. */
static GHashTable *look_up_stale(stele_waiting_room *room)
{
    GHashTable *found = new_id_table();
    for (unsigned i = 0; i < room->waiters->len; i++) {
        const char *id = ((stele_waiter *)room->waiters->pdata[i])->latest.id;
        if ((room->all_stale || g_hash_table_contains(room->stale, id)) &&
            !g_hash_table_contains(found, id))
            g_hash_table_insert(found, g_strdup(id), g_new(lookup, 1));
    }
    g_hash_table_remove_all(room->stale);
    room->all_stale = false;

    g_mutex_unlock(&room->lock);
    GHashTableIter each;
    char *id = NULL;
    lookup *result = NULL;
    g_hash_table_iter_init(&each, found);
    while (g_hash_table_iter_next(&each, (void **)&id, (void **)&result))
        result->status = stele_queue_find(room->queue, NULL, id, &result->job, &(stele_error){0});
    g_mutex_lock(&room->lock);
    return found;
}

/* false if a lookup failed, and must be tried again. */
static bool deliver(stele_waiting_room *room, GHashTable *found)
{
    bool whole = true;
    for (unsigned i = 0; i < room->waiters->len; i++) {
        stele_waiter *waiter = room->waiters->pdata[i];
        const lookup *result = g_hash_table_lookup(found, waiter->latest.id);
        if (!result) continue;
        waiter->gone = result->status == STELE_ERR_ABSENT;
        whole = whole && (!result->status || waiter->gone);
        if (result->status) continue;
        waiter->latest = result->job;
        waiter->has_news = true;
    }
    return whole;
}

/* A client that leaves while suspended raises no event. */
static void notice_departures(stele_waiting_room *room)
{
    stele_waiter **waiters = (stele_waiter **)room->waiters->pdata;
    unsigned count = room->waiters->len;
    struct pollfd *sockets = g_new(struct pollfd, count);
    for (unsigned i = 0; i < count; i++)
        sockets[i] = (struct pollfd){waiters[i]->asleep ? waiters[i]->fd : -1, POLLRDHUP, 0};
    poll(sockets, count, 0);
    for (unsigned i = 0; i < count; i++)
        waiters[i]->hung_up = waiters[i]->hung_up || sockets[i].revents;
    g_free(sockets);
}

static int wake_those_due(stele_waiting_room *room)
{
    int woken = 0;
    for (unsigned i = 0; i < room->waiters->len; i++) {
        stele_waiter *waiter = room->waiters->pdata[i];
        if (!waiter->asleep || waking_of(room, waiter) == STELE_ASLEEP) continue;
        waiter->asleep = false;
        stele_exchange_resume(waiter->exchange);
        woken++;
    }
    return woken;
}

static void *keep_room(void *context)
{
    stele_waiting_room *room = context;
    g_mutex_lock(&room->lock);
    for (int64_t next_round = 0; !room->closed;) {
        g_autoptr(GHashTable) found = look_up_stale(room);
        bool whole = deliver(room, found);
        room->all_stale = room->all_stale || !whole;
        int64_t now = g_get_monotonic_time();
        if (now >= next_round) {
            notice_departures(room);
            next_round = now + ROUND;
        }
        int woken = wake_those_due(room);
        int64_t rested = whole ? now + REST * (1 + woken) : next_round;
        while (!room->closed) {
            bool is_due = room->all_stale || g_hash_table_size(room->stale);
            if (!g_cond_wait_until(&room->woken, &room->lock, is_due ? rested : next_round)) break;
        }
    }
    room->all_stale = true; /* A job may have ended just now, with its news still on the way. */
    g_autoptr(GHashTable) last = look_up_stale(room);
    deliver(room, last);
    wake_those_due(room);
    g_mutex_unlock(&room->lock);
    return NULL;
}

stele_waiting_room *stele_waiting_open(stele_queue *queue)
{
    stele_waiting_room *room = g_new0(stele_waiting_room, 1);
    room->queue = queue;
    g_mutex_init(&room->lock);
    g_cond_init(&room->woken);
    room->waiters = g_ptr_array_new_with_free_func(g_free);
    room->stale = new_id_table();
    room->thread = g_thread_new("waiting", keep_room, room);
    stele_queue_listen(queue, hear, room);
    return room;
}

static stele_waiter *admit(stele_waiting_room *room, stele_exchange *exchange)
{
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD);
    stele_waiter *waiter = g_new(stele_waiter, 1);
    *waiter = (stele_waiter){exchange, info->connect_fd, .latest = exchange->job};
    g_ptr_array_add(room->waiters, waiter);
    mark_stale(room, exchange->job.id); /* It may have changed since the exchange read it. */
    return waiter;
}

stele_waking stele_waiting_sleep(stele_exchange *exchange, int64_t until)
{
    stele_waiting_room *room = exchange->service->room;
    g_mutex_lock(&room->lock);
    if (!exchange->waiter) exchange->waiter = admit(room, exchange);
    stele_waiter *waiter = exchange->waiter;
    waiter->until = until;
    stele_waking waking = waking_of(room, waiter);
    if (waking == STELE_NEWS) exchange->job = waiter->latest;
    waiter->has_news = false;
    waiter->asleep = waking == STELE_ASLEEP;
    if (waiter->asleep) MHD_suspend_connection(exchange->connection);
    g_mutex_unlock(&room->lock);
    return waking;
}

void stele_waiting_leave(stele_exchange *exchange)
{
    stele_waiting_room *room = exchange->service->room;
    if (!exchange->waiter) return;
    g_mutex_lock(&room->lock);
    g_ptr_array_remove_fast(room->waiters, g_steal_pointer(&exchange->waiter));
    g_mutex_unlock(&room->lock);
}

unsigned stele_waiting_count(stele_waiting_room *room, const char *owner)
{
    unsigned count = 0;
    g_mutex_lock(&room->lock);
    for (unsigned i = 0; i < room->waiters->len; i++)
        count += !owner ||
                 g_str_equal(((stele_waiter *)room->waiters->pdata[i])->exchange->owner, owner);
    g_mutex_unlock(&room->lock);
    return count;
}

void stele_waiting_close(stele_waiting_room *room)
{
    stele_queue_unlisten(room->queue, room);
    g_mutex_lock(&room->lock);
    room->closed = true;
    g_cond_signal(&room->woken);
    g_mutex_unlock(&room->lock);
    g_thread_join(room->thread);
}

void stele_waiting_free(stele_waiting_room *room)
{
    g_ptr_array_unref(room->waiters);
    g_hash_table_unref(room->stale);
    g_cond_clear(&room->woken);
    g_mutex_clear(&room->lock);
    g_free(room);
}
