/* The engine's entry point: pictures in, a picture and its findings out. */
#ifndef STELE_ENGINE_RESTORE_H
#define STELE_ENGINE_RESTORE_H

#include <stddef.h>

#include "engine/engine.h"
#include "engine/findings.h"
#include "engine/options.h"
#include "engine/watch.h"

typedef struct {
    const char *path;
    const char *name; /* What the user calls it, in valid UTF-8. Never used as a path. */
} stele_file;

typedef struct {
    stele_file image, mask;
    const stele_file *exemplars;
    size_t exemplar_count;
    stele_options options;
} stele_request;

/* Paths to write; mask and marked may be NULL. A failure leaves none of them. */
typedef struct {
    const char *picture, *mask, *marked;
} stele_outputs;

/* On success the caller owns *findings; on failure it is NULL. watch may be NULL. */
stele_status stele_restore(stele_findings **findings, stele_engine *engine,
                           const stele_request *request, const stele_outputs *outputs,
                           const stele_watch *watch, stele_error *err);

#endif
