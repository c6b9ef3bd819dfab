/* Delivers the outbox's webhooks, many at once, on a thread that nothing else waits for. */
#ifndef STELE_SERVER_OUTBOUND_NOTIFIER_H
#define STELE_SERVER_OUTBOUND_NOTIFIER_H

#include "server/jobs/queue.h"
#include "server/outbound/allowlist.h"

typedef struct stele_notifier stele_notifier;

/* Borrows both. The caller owns the result. */
stele_notifier *stele_notifier_start(stele_queue *queue, const stele_allowlist *allowlist);

/* Deliveries under way are dropped, and fall due again. Accepts NULL. */
void stele_notifier_stop(stele_notifier *notifier);

#endif
