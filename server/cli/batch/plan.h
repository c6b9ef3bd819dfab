/* What the flags of a batch ask for. */
#ifndef STELE_SERVER_CLI_BATCH_PLAN_H
#define STELE_SERVER_CLI_BATCH_PLAN_H

#include "server/cli/batch/items.h"
#include "server/cli/job/destinations.h"

typedef struct {
    stele_cli_order order; /* Its outputs are folders. */
    int parallel;
    GPtrArray *items;
} stele_batch_plan;

#define STELE_PARALLEL_RULE(where)                                                                 \
    {"parallel",                                                                                   \
     "N",                                                                                          \
     "How many of a batch's items run at once (default: 1, or 4 with --server)",                   \
     .amount = (where),                                                                            \
     .least = 1,                                                                                   \
     .most = 256}

/* Reads the items and makes the folders. Borrows the values of the flags, which name an image and
 * an output. `parallel` is 0 for the default. Always release the plan. */
stele_status stele_batch_plan_read(stele_batch_plan *plan, const GArray *flags, int parallel,
                                   stele_error *err);
void stele_batch_plan_release(stele_batch_plan *plan);

/* Where an item's file goes; NULL if that output is not wanted. For g_free. */
char *stele_batch_path(const stele_batch_plan *plan, const stele_destination *destination,
                       const char *name);

#endif
