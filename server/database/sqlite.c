/* SQLite with a write-ahead log, so that readers never wait. */
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include "server/database/driver.h"

enum { BUSY_MILLISECONDS = 5000, READERS = 16 };

/* Twice what the log holds between checkpoints. */
#define LOG_BYTES 8388608

typedef struct {
    sqlite3 *sqlite;
    GHashTable *statements; /* By their SQL. */
    /* A file that writers lock. SQLite before 3.51.3 can lose a commit when one connection writes
     * while another checkpoints, and its own locks allow that. */
    int turn;
    bool has_turn, has_written;
} connection;

static stele_status check(const connection *self, int code, stele_error *err)
{
    if (code == SQLITE_OK || code == SQLITE_DONE) return STELE_OK;
    stele_status status = code == SQLITE_FULL   ? STELE_ERR_FULL
                          : code == SQLITE_BUSY ? STELE_ERR_UNAVAILABLE
                                                : STELE_ERR_IO;
    return stele_fail(err, status, NULL, "the queue's database failed: %s",
                      sqlite3_errmsg(self->sqlite));
}

static stele_status execute(const connection *self, const char *sql, stele_error *err)
{
    return check(self, sqlite3_exec(self->sqlite, sql, NULL, NULL, NULL), err);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static stele_status connect_file(void **out, const char *path, stele_error *err)
{
    connection *self = *out = g_new0(connection, 1);
    self->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
    g_autofree char *turn = g_strconcat(path, "-turn", NULL);
    self->turn = open(turn, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (self->turn < 0)
        return stele_fail(err, STELE_ERR_IO, "data", "cannot open the queue's database: %s",
                          g_strerror(errno));
    if (check(self, sqlite3_open(path, &self->sqlite), err)) return err->status;
    sqlite3_busy_timeout(self->sqlite, BUSY_MILLISECONDS);
    return execute(self,
                   "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;"
                   "PRAGMA journal_size_limit = " G_STRINGIFY(LOG_BYTES),
                   err);
}

static void disconnect(void *opaque)
{
    connection *self = opaque;
    g_hash_table_unref(self->statements);
    sqlite3_close(self->sqlite);
    if (self->turn >= 0) close(self->turn);
    g_free(self);
}

/* To SQLite, $2 is a name, and is numbered by where it first appears. */
static int bind_value(sqlite3_stmt *statement, size_t number, const json_t *value)
{
    char name[24];
    g_snprintf(name, sizeof name, "$%zu", number);
    int index = sqlite3_bind_parameter_index(statement, name);
    if (!index) return SQLITE_OK;
    if (json_is_integer(value))
        return sqlite3_bind_int64(statement, index, json_integer_value(value));
    return sqlite3_bind_text(statement, index, json_string_value(value), -1, SQLITE_STATIC);
}

static json_t *read_row(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        json_t *value = sqlite3_column_type(statement, i) == SQLITE_INTEGER
                            ? json_integer(sqlite3_column_int64(statement, i))
                            : json_string((const char *)sqlite3_column_text(statement, i));
        if (value) json_object_set_new_nocheck(row, sqlite3_column_name(statement, i), value);
    }
    return row;
}

static stele_status run(void *opaque, const char *sql, const json_t *values, json_t *rows,
                        stele_error *err)
{
    connection *self = opaque;
    sqlite3_stmt *statement = g_hash_table_lookup(self->statements, sql);
    if (!statement) {
        if (check(self, sqlite3_prepare_v2(self->sqlite, sql, -1, &statement, NULL), err))
            return err->status;
        g_hash_table_insert(self->statements, g_strdup(sql), statement);
    }
    int code = SQLITE_OK;
    for (size_t i = 0; code == SQLITE_OK && i < json_array_size(values); i++)
        code = bind_value(statement, i + 1, json_array_get(values, i));
    if (code == SQLITE_OK)
        while ((code = sqlite3_step(statement)) == SQLITE_ROW)
            json_array_append_new(rows, read_row(statement));
    stele_status status = check(self, code, err);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return status;
}

/* Takes the log's room in advance, so that a full disk still lets jobs end and be deleted. */
static void reserve_log(const connection *self)
{
    g_autofree char *path = g_strconcat(sqlite3_db_filename(self->sqlite, "main"), "-wal", NULL);
    int log = open(path, O_WRONLY | O_CLOEXEC);
    if (log < 0) return;
    fallocate(log, FALLOC_FL_KEEP_SIZE, 0, LOG_BYTES);
    close(log);
}

static stele_status begin(void *opaque, stele_access access, json_int_t *now, stele_error *err)
{
    connection *self = opaque;
    self->has_turn = access != STELE_READ;
    while (self->has_turn && flock(self->turn, LOCK_EX) && errno == EINTR)
        continue;
    *now = g_get_real_time();
    if (access == STELE_READ) return run(self, "BEGIN", NULL, NULL, err);
    return execute(self,
                   access == STELE_WRITE ? "PRAGMA synchronous = FULL; BEGIN IMMEDIATE"
                                         : "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
                   err);
}

static stele_status end(void *opaque, bool commits, stele_error *err)
{
    connection *self = opaque;
    stele_status status = commits ? run(self, "COMMIT", NULL, NULL, err) : STELE_OK;
    if (!sqlite3_get_autocommit(self->sqlite)) execute(self, "ROLLBACK", &(stele_error){0});
    if (!self->has_turn) return status;
    flock(self->turn, LOCK_UN);
    if (!self->has_written) reserve_log(self);
    self->has_written = true;
    return status;
}

const stele_driver stele_sqlite_driver = {READERS, connect_file, disconnect, begin, run, end};
