/* What differs between SQLite and PostgreSQL. A connection serves one thread at a time. */
#ifndef STELE_SERVER_DATABASE_DRIVER_H
#define STELE_SERVER_DATABASE_DRIVER_H

#include "server/database/database.h"

typedef struct {
    int readers; /* The most connections that one process reads on. */
    /* Disconnect even after a failure. */
    stele_status (*connect)(void **connection, const char *location, stele_error *err);
    void (*disconnect)(void *connection);
    /* A writer waits here for its turn. */
    stele_status (*begin)(void *connection, stele_access access, json_int_t *now, stele_error *err);
    /* Appends to `rows`. */
    stele_status (*run)(void *connection, const char *sql, const json_t *values, json_t *rows,
                        stele_error *err);
    /* Follows every begin, even a failed one. A commit that fails is rolled back. */
    stele_status (*end)(void *connection, bool commits, stele_error *err);
} stele_driver;

extern const stele_driver stele_sqlite_driver, stele_postgres_driver;

#endif
