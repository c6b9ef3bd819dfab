#include "server/http/waiting.h"

#include <poll.h>

#include "server/http/intake.h"
#include "server/http/routes.h"

/* Also bounds how many JSON bodies are in memory at once. */
enum { STORING_THREADS = 4, CLOSING_SECONDS = 2 };

struct stele_waiting_room {
    GThreadPool *storers;
    GMutex lock; /* Guards all below. */
    GCond emptied;
    GPtrArray *waiting; /* Exchanges whose job has not finished. */
    int entered;        /* Exchanges that have not yet left. */
    bool closed;
};

static bool has_hung_up(const stele_exchange *exchange)
{
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD);
    struct pollfd client = {.fd = info->connect_fd, .events = POLLRDHUP};
    return poll(&client, 1, 0) > 0;
}

/* Makes the reply ready, unless there is still reason to wait. */
static void reply_if_settled(stele_exchange *exchange, bool closing)
{
    stele_queue *queue = exchange->service->queue;
    stele_error err;
    stele_job job = {0};
    if ((has_hung_up(exchange) && stele_queue_cancel(queue, "", exchange->job.id, &err)) ||
        stele_queue_find(queue, "", exchange->job.id, &job, &err)) {
        stele_reply_error(exchange, &err);
    } else if (job.status == STELE_JOB_SUCCESSFUL) {
        stele_reply_output(exchange, "result");
    } else if (job.status == STELE_JOB_FAILED) {
        stele_reply_error(exchange, &job.error);
    } else if (job.status == STELE_JOB_DISMISSED) {
        stele_fail(&err, STELE_ERR_CANCELLED, NULL, "the job was cancelled");
        stele_reply_error(exchange, &err);
    } else if (closing) {
        stele_reply_refusal(exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
                            "the service is stopping; the job in Link goes on at its next start");
    }
}

/* Resumes the exchange if its wait is over, and then no longer has it. */
static bool release(stele_exchange *exchange, bool closing)
{
    reply_if_settled(exchange, closing);
    if (!exchange->status) return false;
    stele_reply_header(exchange, "Link", "</v1/jobs/%s>; rel=\"monitor\"", exchange->job.id);
    MHD_resume_connection(exchange->connection);
    return true;
}

static void store(void *item, void *context)
{
    stele_exchange *exchange = item;
    stele_waiting_room *room = context;
    bool resumes_itself = exchange->route->pace == STELE_LATER;
    (exchange->route->job ? stele_intake_submit : exchange->route->answer)(exchange);
    if (resumes_itself) return;
    if (exchange->status) {
        MHD_resume_connection(exchange->connection);
        return;
    }
    g_mutex_lock(&room->lock);
    if (!release(exchange, room->closed)) g_ptr_array_add(room->waiting, exchange);
    g_mutex_unlock(&room->lock);
}

stele_waiting_room *stele_waiting_open(void)
{
    stele_waiting_room *room = g_new0(stele_waiting_room, 1);
    g_mutex_init(&room->lock);
    g_cond_init(&room->emptied);
    room->waiting = g_ptr_array_new();
    room->storers = g_thread_pool_new(store, room, STORING_THREADS, TRUE, NULL);
    return room;
}

bool stele_waiting_enter(stele_waiting_room *room, stele_exchange *exchange)
{
    g_mutex_lock(&room->lock);
    bool open = !room->closed;
    if (open) {
        room->entered++;
        exchange->was_suspended = true;
        MHD_suspend_connection(exchange->connection);
        g_thread_pool_push(room->storers, exchange, NULL);
    } else {
        stele_reply_refusal(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "the service is stopping");
    }
    g_mutex_unlock(&room->lock);
    return open;
}

void stele_waiting_leave(stele_waiting_room *room)
{
    g_mutex_lock(&room->lock);
    if (--room->entered == 0) g_cond_signal(&room->emptied);
    g_mutex_unlock(&room->lock);
}

void stele_waiting_review(stele_waiting_room *room)
{
    g_mutex_lock(&room->lock);
    for (unsigned i = room->waiting->len; i-- > 0;)
        if (release(room->waiting->pdata[i], room->closed))
            g_ptr_array_remove_index_fast(room->waiting, i);
    g_mutex_unlock(&room->lock);
}

void stele_waiting_close(stele_waiting_room *room)
{
    g_mutex_lock(&room->lock);
    room->closed = true;
    g_mutex_unlock(&room->lock);
    g_thread_pool_free(room->storers, FALSE, TRUE);
    stele_waiting_review(room);

    gint64 deadline = g_get_monotonic_time() + CLOSING_SECONDS * G_TIME_SPAN_SECOND;
    g_mutex_lock(&room->lock);
    while (room->entered && g_cond_wait_until(&room->emptied, &room->lock, deadline))
        continue;
    g_mutex_unlock(&room->lock);
}

void stele_waiting_free(stele_waiting_room *room)
{
    g_ptr_array_unref(room->waiting);
    g_cond_clear(&room->emptied);
    g_mutex_clear(&room->lock);
    g_free(room);
}
