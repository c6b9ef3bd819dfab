/* The engine's entry point for every kind of job: a command and a worker both come in here. */
#ifndef STELE_ENGINE_KINDS_H
#define STELE_ENGINE_KINDS_H

#include "engine/engine.h"
#include "engine/findings.h"
#include "engine/request.h"
#include "engine/watch.h"

/* Writes the kind's result to outputs->picture, and any other outputs that the kind has. On success
 * the caller owns *findings; on failure it is NULL and no file is left. watch may be NULL. */
typedef stele_status stele_runner(stele_findings **findings, stele_engine *engine,
                                  const stele_request *request, const stele_outputs *outputs,
                                  const stele_watch *watch, stele_error *err);

extern stele_runner *const stele_kind_runners[STELE_KINDS];

/* STELE_KINDS for an unknown name. */
stele_kind stele_kind_find(const char *name);

#endif
