/* Running the items of a batch, some at a time. */
#ifndef STELE_SERVER_CLI_BATCH_BATCH_H
#define STELE_SERVER_CLI_BATCH_BATCH_H

#include "server/cli/batch/summary.h"

/* Restores the items that an earlier run did not, and writes the summary, even after Ctrl-C. Fails
 * if an item did. */
stele_status stele_batch_run(const stele_batch_plan *plan, const stele_summary *summary,
                             stele_error *err);

#endif
