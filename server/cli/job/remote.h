/* An order carried out by a running service. */
#ifndef STELE_SERVER_CLI_JOB_REMOTE_H
#define STELE_SERVER_CLI_JOB_REMOTE_H

#include <jansson.h>

#include "engine/watch.h"
#include "server/cli/job/order.h"

/* Waits for the job, and writes all of the order's outputs or none. The key is STELE_KEY. On
 * success the caller owns *report. */
stele_status stele_remote_run(json_t **report, const stele_cli_order *order,
                              const stele_watch *watch, stele_error *err);

#endif
