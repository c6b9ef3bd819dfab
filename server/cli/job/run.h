/* The whole of a command that runs one job. */
#ifndef STELE_SERVER_CLI_JOB_RUN_H
#define STELE_SERVER_CLI_JOB_RUN_H

#include "server/cli/job/order.h"

/* Runs it here or on a server, and prints its warnings; without an output, also its metrics. */
stele_status stele_job_command_run(stele_kind kind, const GArray *flags, stele_error *err);

#endif
