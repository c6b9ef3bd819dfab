/* A `stele serve` process, which dies with the test. */
#ifndef STELE_TESTS_SERVICE_PROCESS_H
#define STELE_TESTS_SERVICE_PROCESS_H

#include <glib.h>

/* Only the runner's guard against hangs ends a wait. */
#define AWAIT(condition)                                                                           \
    while (!(condition))                                                                           \
    g_usleep(5000)

typedef struct {
    const char *log; /* The file that its standard error is added to. */
    GPid id;
    const char *greeting; /* What it printed. */
} daemon_process;

/* Gives its port once it listens; or 0, if it has ended instead. `flags` ends with NULL. */
int process_start(daemon_process *process, const char *const *flags);

/* Sends the signal, and waits for an end that is as told, with no sanitizer's report. */
void process_stop(daemon_process *process, int signal);

/* The process id of the worker that it last said was ready, or 0. */
int process_latest_worker(const daemon_process *process);

#endif
