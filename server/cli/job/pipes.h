/* Inputs that can be read only once, such as /dev/stdin and `<(command)`. */
#ifndef STELE_SERVER_CLI_JOB_PIPES_H
#define STELE_SERVER_CLI_JOB_PIPES_H

#include "server/cli/job/order.h"

/* Points each such input at a copy in memory, which lasts as long as the process. A job reads an
 * input again to hash it and to bag it, and would find nothing the second time. */
stele_status stele_pipes_drain(stele_cli_order *order, stele_error *err);

#endif
