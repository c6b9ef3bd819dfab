/* What a batch says at its end. An outcome is as in attempt.h, or NULL for an item not reached. */
#ifndef STELE_SERVER_CLI_BATCH_SUMMARY_H
#define STELE_SERVER_CLI_BATCH_SUMMARY_H

#include <jansson.h>

#include "engine/watch.h"
#include "server/cli/batch/plan.h"

typedef struct {
    const char *file; /* The one to look at, in the output folder. */
    /* `outcomes` has one for each item. */
    stele_status (*write)(const stele_batch_plan *plan, json_t *const *outcomes,
                          const void *context, const stele_watch *watch, stele_error *err);
    const void *context;
} stele_summary;

/* summary.csv, with a row for each item. */
extern const stele_summary stele_batch_summary;

/* "pending", "restored", "needs_review" or "failed". */
const char *stele_outcome_status(const json_t *outcome);

/* Its warnings' codes, with spaces between. For g_free. */
char *stele_outcome_warnings(const json_t *outcome);

/* Says how many items were restored, as an error if any failed. */
stele_status stele_summary_tally(const stele_summary *summary, json_t *const *outcomes, int count,
                                 stele_error *err);

#endif
