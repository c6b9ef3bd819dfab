#include "server/jobs/schema.h"

#include "server/storage/folder.h"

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

static const char *const version_2[] = {
    "ALTER TABLE jobs ADD COLUMN priority INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE jobs ADD COLUMN queued BIGINT", /* When it last joined the end of its line. */
    "ALTER TABLE jobs ADD COLUMN deadline BIGINT",
    "ALTER TABLE jobs ADD COLUMN idempotency_key TEXT",
    "ALTER TABLE jobs ADD COLUMN fingerprint TEXT",
    "ALTER TABLE jobs ADD COLUMN needs TEXT NOT NULL DEFAULT ''", /* See needs.h. */
    "ALTER TABLE jobs ADD COLUMN daemon TEXT",  /* The one that claimed it last, */
    "ALTER TABLE jobs ADD COLUMN lease BIGINT", /* and until when. */
    "ALTER TABLE jobs ADD COLUMN stage TEXT",
    "ALTER TABLE jobs ADD COLUMN done INTEGER",
    "ALTER TABLE jobs ADD COLUMN total INTEGER",
    "ALTER TABLE jobs RENAME COLUMN crashes TO strikes", /* See claims.h. */
    "UPDATE jobs SET strikes = strikes * 3, queued = created,"
    " needs = CASE WHEN device = 'cuda' AND kind = 'restore' THEN 'device:cuda ' ELSE '' END"
    " || COALESCE('backbone:' || backbone || ' ', '')",
    "ALTER TABLE jobs DROP COLUMN device",
    "ALTER TABLE files ADD COLUMN size BIGINT", /* NULL for a file from the first schema. */

    "DROP INDEX jobs_by_age",
    "CREATE INDEX jobs_by_owner ON jobs (owner, created, id)",
    "CREATE INDEX jobs_by_sort ON jobs (owner, status, kind, created, id)",
    "CREATE INDEX jobs_to_review ON jobs (owner, created, id) WHERE needs_review = 1",
    "CREATE INDEX jobs_in_line ON jobs (owner, kind, needs, priority DESC, queued, id)"
    " WHERE status = 'accepted'",
    "CREATE INDEX jobs_by_deadline ON jobs (deadline)"
    " WHERE deadline IS NOT NULL AND finished IS NULL",
    "CREATE INDEX jobs_by_end ON jobs (finished) WHERE finished IS NOT NULL",
    "CREATE UNIQUE INDEX jobs_by_idempotency ON jobs (owner, idempotency_key)"
    " WHERE idempotency_key IS NOT NULL",

    /* How many jobs there are of each sort, and when the last one came. */
    "CREATE TABLE tallies ("
    " status TEXT NOT NULL, owner TEXT NOT NULL, kind TEXT NOT NULL, needs TEXT NOT NULL,"
    " jobs BIGINT NOT NULL,"
    " latest BIGINT NOT NULL,"
    " PRIMARY KEY (status, owner, kind, needs))",
    "INSERT INTO tallies SELECT status, owner, kind, needs, COUNT(*), 0 FROM jobs"
    " GROUP BY status, owner, kind, needs",

    "CREATE TABLE news (number BIGINT PRIMARY KEY, job TEXT NOT NULL)", /* See news.c. */
    "CREATE TABLE means (name TEXT PRIMARY KEY, seen BIGINT NOT NULL)", /* See needs.h. */
    "CREATE TABLE pairing (id TEXT PRIMARY KEY, since BIGINT)",         /* See pairing.c. */

    "CREATE TABLE holds (" /* See blobs.c. */
    " hash TEXT NOT NULL, holder TEXT NOT NULL, due BIGINT NOT NULL,"
    " PRIMARY KEY (hash, holder))",
    "CREATE INDEX holds_by_due ON holds (due)",

    "CREATE TABLE keys (" /* See keys.c. */
    " name TEXT PRIMARY KEY, owner TEXT NOT NULL, hash TEXT NOT NULL UNIQUE,"
    " link_secret TEXT NOT NULL, created BIGINT NOT NULL, revoked BIGINT)",

    "CREATE TABLE uploads (" /* See holdings.c for this and the next two. */
    " owner TEXT NOT NULL, hash TEXT NOT NULL, name TEXT, size BIGINT NOT NULL,"
    " created BIGINT NOT NULL,"
    " PRIMARY KEY (hash, owner))",
    "CREATE INDEX uploads_by_owner ON uploads (owner, created, hash)",
    "CREATE TABLE collections ("
    " owner TEXT NOT NULL, name TEXT NOT NULL, created BIGINT NOT NULL,"
    " PRIMARY KEY (owner, name))",
    "CREATE TABLE collection_files ("
    " owner TEXT NOT NULL, collection TEXT NOT NULL, ordinal INTEGER NOT NULL,"
    " role TEXT NOT NULL, name TEXT NOT NULL, hash TEXT NOT NULL, size BIGINT,"
    " PRIMARY KEY (owner, collection, ordinal))",
    "CREATE INDEX collection_files_by_hash ON collection_files (hash)",

    "CREATE TABLE webhooks (" /* See outbox.c for this and the next. */
    " job TEXT PRIMARY KEY, owner TEXT NOT NULL, url TEXT NOT NULL, receiver TEXT NOT NULL,"
    " status TEXT, ended BIGINT, due BIGINT," /* NULL until the job ends. */
    " attempts INTEGER NOT NULL DEFAULT 0)",
    "CREATE INDEX webhooks_by_due ON webhooks (due) WHERE due IS NOT NULL",
    "CREATE TABLE webhook_secrets (owner TEXT PRIMARY KEY, secret TEXT NOT NULL)",
    NULL,
};

/* A released step never changes: add another. */
static const char *const *const steps[] = {version_1, version_2};

static stele_status migrate(stele_database *database, bool may_upgrade, stele_error *err)
{
    const int latest = G_N_ELEMENTS(steps);
    stele_transaction *transaction = stele_transaction_begin(database, STELE_WRITE);
    stele_sql(transaction, "CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)",
              "[]");
    int found = (int)stele_row_integer(
        stele_sql_row(transaction, "SELECT MAX(version) AS found FROM migrations", "[]"), "found");
    if (found > latest)
        stele_transaction_fail(
            transaction, STELE_ERR_IO, NULL,
            "a later release of Stele has used this database (schema %d; this is %d)", found,
            latest);
    if (found && found < latest && !may_upgrade)
        stele_transaction_fail(
            transaction, STELE_ERR_STATE, NULL,
            "an earlier release may be serving this queue; upgrade its daemons first");

    for (int done = MAX(found, 0); done < latest; done++) {
        for (const char *const *statement = steps[done]; *statement; statement++)
            stele_sql(transaction, *statement, "[]");
        stele_sql(transaction, "INSERT INTO migrations VALUES ($1)", "[i]", done + 1);
    }
    return stele_transaction_end(transaction, err);
}

static stele_status open_schema(stele_database **out, const char *data, const char *url,
                                bool may_upgrade, stele_error *err)
{
    *out = NULL;
    g_autofree char *file = NULL;
    if (url && g_path_is_absolute(url))
        return stele_fail(err, STELE_ERR_OPTION, "database",
                          "database takes a postgresql:// URL; --data places SQLite's file");
    if (!url && stele_folder_find_database(&file, data, err)) return err->status;
    if (!stele_database_open(out, url ? url : file, err) && !migrate(*out, may_upgrade, err))
        return STELE_OK;
    g_clear_pointer(out, stele_database_close);
    return err->status;
}

stele_status stele_schema_open_own(stele_database **out, const char *data, const char *url,
                                   stele_error *err)
{
    return open_schema(out, data, url, true, err);
}

stele_status stele_schema_open(stele_database **out, const char *data, const char *url,
                               stele_error *err)
{
    return open_schema(out, data, url, !url && !stele_folder_is_served(data), err);
}
