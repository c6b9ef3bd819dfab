/* A comparison's figures: a row for each picture and variant, and their means. */
#ifndef STELE_SERVER_CLI_COMPARE_TABLE_H
#define STELE_SERVER_CLI_COMPARE_TABLE_H

#include <jansson.h>

#include "engine/metrics/scores.h"
#include "kernels/region.h"
#include "server/cli/batch/plan.h"

/* The metrics come first. */
enum { STELE_FIGURE_SECONDS = STELE_METRICS, STELE_FIGURE_STEPS, STELE_FIGURES };
const stele_metric_style *stele_figure_style(int figure);

typedef struct {
    const char *label;
    double figures[STELE_FIGURES]; /* NaN where there is none. */
    const json_t *outcome;         /* The batch's. NULL for a mean, and for the damaged picture. */
    char *result;                  /* Its path in the output folder. NULL unless it was made. */
    char *device;                  /* The model of what made it, or NULL. */
} stele_table_row;

/* One picture's rows, or the means. The first row is for the picture left damaged. */
typedef struct {
    const stele_item *picture; /* NULL for the means. */
    stele_table_row *rows;
    bool scored;      /* Some variant restored it. */
    stele_box damage; /* With some of its surroundings. */
} stele_table_group;

typedef struct {
    const char *folder;
    int pictures, rows;
    stele_table_group *groups, means;
    int averaged[STELE_FIGURES]; /* How many pictures the means of each are over. */
    GPtrArray *notes;            /* What qualifies the figures, as sentences; each once. */
} stele_table;

/* The plan has an item for each variant on the first picture, then on the second, and so on.
 * Borrows all of these. Always release the table. */
void stele_table_read(stele_table *table, const GPtrArray *pictures, const GPtrArray *variants,
                      const stele_batch_plan *plan, json_t *const *outcomes);
void stele_table_release(stele_table *table);

#endif
