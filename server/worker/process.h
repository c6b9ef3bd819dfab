/* A spawned worker, from the daemon's side. Use it on the loop's thread only. */
#ifndef STELE_SERVER_WORKER_PROCESS_H
#define STELE_SERVER_WORKER_PROCESS_H

#include <jansson.h>
#include <uv.h>

#include "engine/error.h"

/* The daemon's environment, less all that a worker does not need, so that a decoder's bug has no
 * secret to leak. The caller frees it with g_strfreev. */
char **stele_worker_environment(void);

/* Asks a short-lived process, so that CUDA never starts in this one. Logs why there are none. */
int stele_worker_count_gpus(const char *program);

typedef struct stele_process stele_process;

typedef struct {
    void (*heard)(void *context, json_t *message); /* Lends the message. */
    /* `how` reads as "Killed" or "exit status 1". The process frees itself after this. */
    void (*ended)(void *context, const char *how);
    void *context;
} stele_process_events;

/* gpu is a GPU's index, or -1. On failure *out is NULL, and no event follows. */
stele_status stele_process_spawn(stele_process **out, uv_loop_t *loop, const char *program, int gpu,
                                 char **environment, stele_process_events events, stele_error *err);

int stele_process_id(const stele_process *process);

void stele_process_send(stele_process *process, const json_t *message);

/* Nothing more is heard from it, and `ended` follows. */
void stele_process_kill(stele_process *process);

#endif
