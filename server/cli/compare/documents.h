/* A comparison's files. The caller owns each result. */
#ifndef STELE_SERVER_CLI_COMPARE_DOCUMENTS_H
#define STELE_SERVER_CLI_COMPARE_DOCUMENTS_H

#include "engine/watch.h"
#include "server/cli/compare/table.h"

/* A line for each picture and row. */
GBytes *stele_table_csv(const stele_table *table);

/* A line for each row, and last how many pictures each mean is over. */
GBytes *stele_table_means_csv(const stele_table *table);

/* One page, which holds its pictures. Once the watch cancels, it goes without the rest of them. */
GBytes *stele_table_html(const stele_table *table, const stele_watch *watch);

#endif
