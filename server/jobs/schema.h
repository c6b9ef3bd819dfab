/* The tables, and their upgrade from any earlier release. */
#ifndef STELE_SERVER_JOBS_SCHEMA_H
#define STELE_SERVER_JOBS_SCHEMA_H

#include "server/database/database.h"

/* Opens the database at `url`, or for NULL the one in the data folder, which is made if need be.
 * Brings it up to date, all or nothing, and refuses one from a later release untouched.
 * On success the caller owns *out; on failure it is NULL. */
stele_status stele_schema_open_own(stele_database **out, const char *data, const char *url,
                                   stele_error *err);

/* The same for a caller without the folder's lock. It will not upgrade under a running daemon. */
stele_status stele_schema_open(stele_database **out, const char *data, const char *url,
                               stele_error *err);

#endif
