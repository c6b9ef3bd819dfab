/* SQL in transactions, the same on SQLite and on PostgreSQL. Within one, the first failure sticks
 * and later statements do nothing, so callers check once, at the end.
 *
 * Writers take turns, across all processes and machines, so what a writer has read stays true until
 * it ends. Readers see one snapshot, and never wait for a writer. */
#ifndef STELE_SERVER_DATABASE_DATABASE_H
#define STELE_SERVER_DATABASE_DATABASE_H

#include <jansson.h>
#include <stdint.h>

#include "engine/error.h"

typedef struct stele_database stele_database;
typedef struct stele_transaction stele_transaction;

/* `location` is a postgresql:// URL, or the absolute path of an SQLite file. Any thread may use it.
 * On success the caller owns *out; on failure it is NULL. */
stele_status stele_database_open(stele_database **out, const char *location, stele_error *err);

/* Accepts NULL. */
void stele_database_close(stele_database *database);

typedef enum {
    STELE_READ,
    STELE_WRITE,          /* On disk when it ends. */
    STELE_WRITE_UNSYNCED, /* A power cut may undo it. */
} stele_access;

/* Never NULL: a failure to begin shows at the end. A thread has one transaction at a time. */
stele_transaction *stele_transaction_begin(stele_database *database, stele_access access);

/* Runs one statement. `types` and what follows it give $1, $2… as json_pack takes an array, such
 * as "[s, I]": text, integers and nulls. Returns an array of rows, each an object by column name,
 * that is valid until the transaction ends. Keep values out of `sql`: statements are cached. */
const json_t *stele_sql(stele_transaction *transaction, const char *sql, const char *types, ...);

/* The same, but gives only the first row, or NULL. */
#define stele_sql_row(...) json_array_get(stele_sql(__VA_ARGS__), 0)

/* When it began, in microseconds since 1970 by the database's clock, which all daemons share. */
json_int_t stele_transaction_time(const stele_transaction *transaction);

/* Makes the transaction fail as stele_fail describes, unless it has failed already. */
[[gnu::format(printf, 4, 5)]]
void stele_transaction_fail(stele_transaction *transaction, stele_status status, const char *input,
                            const char *format, ...);

/* Commits; or after a failure rolls back, and says why. STELE_ERR_UNAVAILABLE means that the
 * database is out of reach, and that the commit may have happened or not. */
stele_status stele_transaction_end(stele_transaction *transaction, stele_error *err);

/* The same, with a result made from its rows. A failure frees that, and leaves NULL. */
stele_status stele_transaction_end_with(json_t **result, stele_transaction *transaction,
                                        stele_error *err);

/* These accept a NULL row, and give "" or 0 for it and for SQL's NULL. */
const char *stele_row_text(const json_t *row, const char *column);
json_int_t stele_row_integer(const json_t *row, const char *column);

#endif
