/* The running service: a queue, its workers and the HTTP server. */
#ifndef STELE_SERVER_DAEMON_H
#define STELE_SERVER_DAEMON_H

#include "server/http/settings.h"
#include "server/jobs/queue.h"

/* As `stele serve` reads them. */
typedef struct {
    const char *listen, *data, *role;
    stele_queue_settings queue;
    const char *allow_hosts;
    stele_http_settings http;
    int64_t workers;       /* 0 means one for each GPU, or one for the CPU. */
    int64_t worker_memory; /* Bytes; 0 for most of the machine's. */
    int64_t drain;         /* Microseconds that running jobs get after SIGTERM. */
} stele_daemon_settings;

/* Prints its URL on standard output once it listens, and returns after SIGTERM or SIGINT. */
stele_status stele_daemon_run(stele_daemon_settings settings, stele_error *err);

#endif
