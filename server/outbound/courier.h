/* Delivers the outbox's webhooks, many at once, on a thread that nothing else waits for. */
#ifndef STELE_SERVER_OUTBOUND_COURIER_H
#define STELE_SERVER_OUTBOUND_COURIER_H

#include "server/jobs/queue.h"
#include "server/outbound/allowance.h"

typedef struct stele_courier stele_courier;

/* Borrows both. The caller owns the result. */
stele_courier *stele_courier_start(stele_queue *queue, const stele_allowance *allowance);

/* Deliveries under way are dropped, and fall due again. Accepts NULL. */
void stele_courier_stop(stele_courier *courier);

#endif
