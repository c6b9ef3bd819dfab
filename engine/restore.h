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

/* Goes as far as placing the reading's letters, and writes their boxes to `path` as COCO. The
 * request needs a transcription, and its mask.path may be NULL. No network is needed. *findings is
 * as above, with the warnings, lines and letters. A failure leaves no file. */
stele_status stele_align(stele_findings **findings, const stele_request *request, const char *path,
                         const stele_watch *watch, stele_error *err);

#endif
