#include "server/jobs/schema.h"

#include <glib.h>

/* Standard SQL throughout. Times are microseconds since 1970. */
static const char *const version_1[] = {
    "CREATE TABLE jobs ("
    " id TEXT PRIMARY KEY,"
    " kind TEXT NOT NULL,"
    " owner TEXT NOT NULL," /* Empty for a caller on loopback. */
    " status TEXT NOT NULL,"
    " options TEXT NOT NULL," /* A JSON object: each option's text, as sent. */
    " device TEXT NOT NULL,"
    " backbone TEXT,"
    " fence BIGINT NOT NULL DEFAULT 0," /* Rises with each claim; only the latest may finish. */
    " crashes INTEGER NOT NULL DEFAULT 0,"
    " needs_review INTEGER NOT NULL DEFAULT 0,"
    " error TEXT," /* JSON, from stele_error_pack. */
    " created BIGINT NOT NULL,"
    " started BIGINT,"
    " finished BIGINT,"
    " lifetime BIGINT)", /* How long it is kept once finished; NULL for ever. */
    "CREATE INDEX jobs_by_age ON jobs (created, id)",
    "CREATE INDEX jobs_by_status ON jobs (status, created, id)",
    "CREATE INDEX jobs_by_expiry ON jobs ((finished + lifetime))",

    "CREATE TABLE files ("
    " job TEXT NOT NULL REFERENCES jobs (id),"
    " direction TEXT NOT NULL," /* 'in' or 'out'. */
    " ordinal INTEGER NOT NULL,"
    " role TEXT NOT NULL," /* Such as 'exemplar' or 'report'. */
    " name TEXT,"
    " media_type TEXT,"
    " hash TEXT NOT NULL,"
    " PRIMARY KEY (job, direction, ordinal))",
    "CREATE INDEX files_by_hash ON files (hash)",
    NULL,
};

/* A released step never changes: add another. */
static const char *const *const steps[] = {version_1};

stele_status stele_schema_migrate(stele_database *database, stele_error *err)
{
    const int64_t latest = G_N_ELEMENTS(steps);
    stele_database_begin(database);
    stele_sql(database, "CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)",
              "[]");
    const json_t *rows = stele_sql(database, "SELECT MAX(version) AS found FROM migrations", "[]");
    int64_t found = stele_row_integer(json_array_get(rows, 0), "found");

    for (int64_t done = MAX(found, 0); done < latest; done++) {
        for (const char *const *statement = steps[done]; *statement; statement++)
            stele_sql(database, *statement, "[]");
        stele_sql(database, "INSERT INTO migrations VALUES ($1)", "[i]", (int)done + 1);
    }
    if (stele_database_end(database, err)) return err->status;
    if (found <= latest) return STELE_OK;
    return stele_fail(err, STELE_ERR_IO, "data",
                      "a later release of Stele has used this folder (schema %d; this is %d)",
                      (int)found, (int)latest);
}
