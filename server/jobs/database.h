/* SQL in transactions. Within one, the first failure sticks and later statements do nothing, so
 * callers check once, at the end. Use a database from one thread at a time. */
#ifndef STELE_SERVER_JOBS_DATABASE_H
#define STELE_SERVER_JOBS_DATABASE_H

#include <jansson.h>
#include <stdint.h>

#include "engine/error.h"

typedef struct stele_database stele_database;

/* On success the caller owns *out; on failure it is NULL. */
stele_status stele_database_open(stele_database **out, const char *path, stele_error *err);

/* Accepts NULL. */
void stele_database_close(stele_database *database);

void stele_database_begin(stele_database *database);

/* Runs one statement. `types` and what follows it give $1, $2… as json_pack takes an array, such
 * as "[s, I]". Returns an array of rows, each an object by column name, that is valid until the
 * next transaction begins. */
const json_t *stele_sql(stele_database *database, const char *sql, const char *types, ...);

/* Makes the transaction fail with this cause, unless it has failed already. */
void stele_database_abort(stele_database *database, const stele_error *cause);

/* Commits, and syncs to disk; or after a failure rolls back, and says why. */
stele_status stele_database_end(stele_database *database, stele_error *err);

/* These accept a NULL row, and give "" or 0 for it and for SQL's NULL. */
const char *stele_row_text(const json_t *row, const char *column);
int64_t stele_row_integer(const json_t *row, const char *column);

#endif
