/* The queue's tables, and their upgrade from any earlier release. */
#ifndef STELE_SERVER_JOBS_SCHEMA_H
#define STELE_SERVER_JOBS_SCHEMA_H

#include "server/jobs/database.h"

/* All or nothing. Refuses, untouched, a database from a later release. */
stele_status stele_schema_migrate(stele_database *database, stele_error *err);

#endif
