/* `stele restore` on a folder or a manifest. */
#ifndef STELE_SERVER_CLI_BATCH_BATCH_H
#define STELE_SERVER_CLI_BATCH_BATCH_H

#include <stdbool.h>

#include "server/cli/batch/summary.h"

/* Whether the image that the words name is a folder or a manifest. */
bool stele_batch_is_asked(char **words);

/* Restores the items that an earlier run did not, and writes the summary, even after Ctrl-C. Fails
 * if an item did. */
stele_status stele_batch_run(const stele_batch_plan *plan, const stele_summary *summary,
                             stele_error *err);

stele_status stele_batch_command(char **words, stele_error *err);

#endif
