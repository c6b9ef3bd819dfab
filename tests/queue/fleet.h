/* Real daemons on one queue, which may be killed at any moment. */
#ifndef STELE_TESTS_QUEUE_FLEET_H
#define STELE_TESTS_QUEUE_FLEET_H

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    const char *database, *store; /* NULL for the folder's. */
    const char *data, *log;
    GPid id;
    atomic_int port; /* 0 while it is down. */
} machine;

/* Returns once it listens. A new machine has a new data folder. */
void machine_start(machine *each, bool is_new);
void machine_stop(machine *each, int signal);

/* The process id of its living worker, or 0. */
int machine_worker(const machine *each);

/* The status, or 0 where no whole answer came. The caller frees *body. `key` is an idempotency key
 * for `form`, whose fields are as curl's -F takes them. Any thread may call. */
long machine_ask(const machine *each, const char *method, const char *path, const char *key,
                 const char *const *form, GBytes **body);

#endif
