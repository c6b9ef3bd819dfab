/* The running service: a queue, its workers and the HTTP server, around one event loop. */
#ifndef STELE_SERVER_DAEMON_H
#define STELE_SERVER_DAEMON_H

#include "server/http/address.h"

typedef struct {
    stele_address address;
    const char *data;
    int workers; /* 0 means one for each GPU, or one for the CPU. */
} stele_daemon_settings;

/* Prints its URL on standard output once it listens, and returns after SIGTERM or SIGINT. */
stele_status stele_daemon_run(stele_daemon_settings settings, stele_error *err);

#endif
