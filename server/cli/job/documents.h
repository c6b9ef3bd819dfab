/* What a command writes from its report, once the engine has done its part in this process. */
#ifndef STELE_SERVER_CLI_JOB_DOCUMENTS_H
#define STELE_SERVER_CLI_JOB_DOCUMENTS_H

#include <jansson.h>

#include "engine/findings.h"
#include "server/cli/job/order.h"

/* Those that the order asks for. A failure removes all that it has written, pictures included. */
stele_status stele_documents_save(const stele_cli_order *order, json_t *report,
                                  const stele_findings *findings, stele_error *err);

/* Files that are needed on the way although the order names no place for them: a bag's pictures,
 * and the metrics that are only printed. */
typedef struct {
    char *folder, *paths[2];
} stele_interim;

/* Completes the order. Always release *interim, which removes the files. */
stele_status stele_interim_provide(stele_interim *interim, stele_cli_order *order,
                                   stele_error *err);
void stele_interim_release(stele_interim *interim);

#endif
