/* A spawned worker, from the daemon's side. One thread uses it, and it dies with that thread. */
#ifndef STELE_SERVER_WORKER_PROCESS_H
#define STELE_SERVER_WORKER_PROCESS_H

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#include "engine/error.h"

/* Asks a short-lived process, so that CUDA never starts in this one. Logs why there are none. */
int stele_worker_count_gpus(const char *program);

typedef struct {
    const char *program;
    const char *folder; /* Made for it, and removed after it. */
    int gpu;            /* A GPU's index, or -1. */
    int threads;        /* 0 for every core. */
} stele_process_settings;

typedef struct {
    int id; /* 0 while there is no process. */
    char *folder, *inputs, *outputs;
    int channel;
    GString *heard;  /* What has come since the last whole message. */
    bool is_unheard; /* It has died, or talks nonsense. */
} stele_process;

/* End the process even after a failure. */
stele_status stele_process_spawn(stele_process *process, stele_process_settings settings,
                                 stele_error *err);

void stele_process_send(stele_process *process, const json_t *message);

/* The next message, which the caller owns; NULL if none came in time, or none can come. */
json_t *stele_process_hear(stele_process *process, int milliseconds);

/* The bytes of memory that it holds, apart from files that it has mapped. */
int64_t stele_process_memory(const stele_process *process);

/* Kills it if it lives, and logs how it ended. Returns the signal that ended it, or 0. */
int stele_process_end(stele_process *process);

#endif
