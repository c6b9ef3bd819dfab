/* The engine's entry point: pictures in, a picture and its findings out. */
#ifndef STELE_ENGINE_RESTORE_H
#define STELE_ENGINE_RESTORE_H

#include "engine/engine.h"
#include "engine/findings.h"
#include "engine/request.h"
#include "engine/watch.h"

/* On success the caller owns *findings; on failure it is NULL. watch may be NULL. */
stele_status stele_restore(stele_findings **findings, stele_engine *engine,
                           const stele_request *request, const stele_outputs *outputs,
                           const stele_watch *watch, stele_error *err);

#endif
