/* How long work tells of its progress and learns that it is no longer wanted. */
#ifndef STELE_ENGINE_WATCH_H
#define STELE_ENGINE_WATCH_H

#include <time.h>

#include "engine/error.h"

typedef struct {
    const char *stage; /* A static word, such as "reading" or "optimizing". */
    int done, total;   /* Within the stage; total is 0 when unknown. */
} stele_progress;

typedef struct {
    /* Called on the working thread, up to thousands of times a second. false cancels. */
    bool (*progress)(void *context, const stele_progress *);
    void *context;
} stele_watch;

/* watch may be NULL. */
static inline stele_status stele_watch_tell(const stele_watch *watch, stele_progress progress,
                                            stele_error *err)
{
    if (!watch || watch->progress(watch->context, &progress)) return STELE_OK;
    return stele_fail(err, STELE_ERR_CANCELLED, NULL, "cancelled");
}

/* Seconds on a clock that never goes back. */
static inline double stele_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
