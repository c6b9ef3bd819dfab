/* A batch's summary.csv. */
#ifndef STELE_SERVER_CLI_BATCH_SUMMARY_H
#define STELE_SERVER_CLI_BATCH_SUMMARY_H

#include <jansson.h>

#include "server/cli/batch/plan.h"

/* `outcomes` has one for each item, or NULL where it was not reached. Fails if an item did. */
stele_status stele_summary_write(const stele_batch_plan *plan, json_t *const *outcomes,
                                 stele_error *err);

#endif
