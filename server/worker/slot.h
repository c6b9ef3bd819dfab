/* What the pool's own files share. Each slot is a thread that keeps one worker after another and
 * feeds it, so a slow store or database holds up no other slot, and no client. */
#ifndef STELE_SERVER_WORKER_SLOT_H
#define STELE_SERVER_WORKER_SLOT_H

#include "server/ticker.h"
#include "server/worker/attempt.h"

typedef enum { STELE_RESTORATIONS, STELE_SHORT_JOBS, STELE_ERRANDS } stele_lane;

typedef struct {
    stele_pool *pool;
    stele_lane lane;
    int number, gpu;
    GThread *thread;
    atomic_bool is_ready, is_running;
    /* The thread's own. */
    stele_process process;
    int troubles, failed_starts; /* In a row. */
} stele_pool_slot;

typedef struct {
    json_t *task;
    stele_errand_end *end;
    void *context;
} stele_errand;

struct stele_pool {
    stele_pool_settings settings;
    stele_ticker *announcer;
    atomic_int gpu_slots; /* That have not been given up. */
    atomic_bool is_draining, is_stopping;
    GMutex lock; /* Guards the three below. */
    GCond woken;
    unsigned wakeups; /* Rises whenever there may be new work. */
    GQueue errands;
    int count;
    stele_pool_slot slots[];
};

/* The thread's function, of a slot. It returns once the pool is stopping. */
void *stele_slot_keep(void *context);

/* Ends the errand that has waited longest with this failure. Returns false if there was none. */
bool stele_pool_refuse_errand(stele_pool *pool, const char *why);

/* The caller frees the result and its task; NULL if none waits. */
stele_errand *stele_pool_take_errand(stele_pool *pool);

#endif
