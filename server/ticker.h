/* A thread that does one chore at once, then now and then, and sooner when woken. */
#ifndef STELE_SERVER_TICKER_H
#define STELE_SERVER_TICKER_H

#include <stdint.h>

typedef struct stele_ticker stele_ticker;

/* The caller owns the result. */
stele_ticker *stele_ticker_start(const char *name, int64_t microseconds, void (*chore)(void *),
                                 void *context);

/* The chore begins again after this call. Any thread may make it. */
void stele_ticker_wake(stele_ticker *ticker);

/* Waits for a chore that is under way, and frees the ticker. Accepts NULL. */
void stele_ticker_stop(stele_ticker *ticker);

#endif
