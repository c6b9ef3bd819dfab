/* Tables as spreadsheets save and open them. */
#ifndef STELE_SERVER_CLI_CSV_H
#define STELE_SERVER_CLI_CSV_H

#include <glib.h>

#include "engine/error.h"

/* Parses text whose lines end in line feeds. On success the caller owns *rows: a GStrv for each row
 * as a spreadsheet counts them, with the spaces around unquoted cells left out. */
stele_status stele_csv_parse(GPtrArray **rows, const char *text, char delimiter, const char *input,
                             stele_error *err);

/* A table with only its header, which ends with NULL. The caller owns the result. */
GString *stele_csv_new(const char *const *header);

/* Adds a row, which ends with NULL. No cell can be taken for a formula. */
void stele_csv_add(GString *table, const char *const *cells);

#endif
