/* One item of a batch, restored by a process of its own: a file that crashes a decoder then costs
 * only itself. */
#ifndef STELE_SERVER_CLI_BATCH_ATTEMPT_H
#define STELE_SERVER_CLI_BATCH_ATTEMPT_H

#include <jansson.h>

#include "server/cli/batch/plan.h"

/* Differs whenever a setting does, or the size or time of change of an input or a trained model.
 * For g_free. */
char *stele_item_fingerprint(const stele_item *item);

/* Whether an earlier success still has all the files that the plan asks for. */
bool stele_attempt_is_whole(const stele_batch_plan *plan, const stele_item *item,
                            const json_t *outcome);

/* Waits for the process, which ends if this thread does. The caller owns the result:
 * {"extension", "needs_review", "warnings", "seconds"}, or {"error", "bad_input"}. */
json_t *stele_attempt_item(const stele_batch_plan *plan, const stele_item *item);

#endif
