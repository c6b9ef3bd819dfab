/* The waiting room: connections suspended until there is news of their job. A job is looked up
 * once for all who wait on it, on the room's own thread. Any thread may call. */
#ifndef STELE_SERVER_HTTP_WAITING_H
#define STELE_SERVER_HTTP_WAITING_H

#include "server/http/exchange.h"

/* Borrows the queue. */
stele_waiting_room *stele_waiting_open(stele_queue *queue);

typedef enum {
    STELE_ASLEEP, /* The connection is suspended. Ask again when it resumes. */
    STELE_NEWS,   /* exchange->job has been read afresh. */
    STELE_JOB_GONE,
    STELE_HUNG_UP,
    STELE_CLOSING,
    STELE_TIME_UP,
} stele_waking;

/* Call on the connection's thread. `until` is on the monotonic clock. */
stele_waking stele_waiting_sleep(stele_exchange *exchange, int64_t until);

/* Call when any exchange is over. */
void stele_waiting_leave(stele_exchange *exchange);

/* How many exchanges wait, of this owner or for NULL of all. */
unsigned stele_waiting_count(stele_waiting_room *room, const char *owner);

/* Wakes all, and lets none sleep again. */
void stele_waiting_close(stele_waiting_room *room);

/* Only once the server has stopped. */
void stele_waiting_free(stele_waiting_room *room);

#endif
