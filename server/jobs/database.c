#include "server/jobs/database.h"

#include <glib.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdbool.h>

enum { BUSY_MILLISECONDS = 5000 };

struct stele_database {
    sqlite3 *sqlite;
    json_t *results; /* Owns all that this transaction has returned. */
    stele_error failure;
};

static bool succeeded(stele_database *database, int code)
{
    if (code != SQLITE_OK && code != SQLITE_DONE && !database->failure.status)
        stele_fail(&database->failure, STELE_ERR_IO, NULL, "the queue's database failed: %s",
                   sqlite3_errmsg(database->sqlite));
    return !database->failure.status;
}

static bool execute(stele_database *database, const char *sql)
{
    return succeeded(database, sqlite3_exec(database->sqlite, sql, NULL, NULL, NULL));
}

stele_status stele_database_open(stele_database **out, const char *path, stele_error *err)
{
    stele_database *database = g_new0(stele_database, 1);
    database->results = json_array();
    *out = database;
    /* Old SQLites can lose a WAL commit between two connections. There is only ever this one. */
    if (succeeded(database, sqlite3_open(path, &database->sqlite)) &&
        succeeded(database, sqlite3_busy_timeout(database->sqlite, BUSY_MILLISECONDS)) &&
        execute(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                          "PRAGMA foreign_keys = ON"))
        return STELE_OK;
    *err = database->failure;
    g_clear_pointer(out, stele_database_close);
    return err->status;
}

void stele_database_close(stele_database *database)
{
    if (!database) return;
    sqlite3_close(database->sqlite);
    json_decref(database->results);
    g_free(database);
}

void stele_database_begin(stele_database *database)
{
    json_array_clear(database->results);
    database->failure.status = STELE_OK;
    execute(database, "BEGIN");
}

/* To SQLite, $2 is a name, and is numbered by where it first appears. */
static int bind_value(sqlite3_stmt *statement, size_t number, const json_t *value)
{
    char name[24];
    g_snprintf(name, sizeof name, "$%zu", number);
    int index = sqlite3_bind_parameter_index(statement, name);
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
        if (value) json_object_set_new(row, sqlite3_column_name(statement, i), value);
    }
    return row;
}

static void run(stele_database *database, const char *sql, const json_t *values, json_t *rows)
{
    sqlite3_stmt *statement = NULL;
    int code = sqlite3_prepare_v2(database->sqlite, sql, -1, &statement, NULL);
    for (size_t i = 0; code == SQLITE_OK && i < json_array_size(values); i++)
        code = bind_value(statement, i + 1, json_array_get(values, i));
    if (code == SQLITE_OK)
        while ((code = sqlite3_step(statement)) == SQLITE_ROW)
            json_array_append_new(rows, read_row(statement));
    if (!succeeded(database, code)) json_array_clear(rows);
    sqlite3_finalize(statement);
}

const json_t *stele_sql(stele_database *database, const char *sql, const char *types, ...)
{
    if (database->failure.status) return NULL;
    va_list arguments;
    va_start(arguments, types);
    json_auto_t *values = json_vpack_ex(NULL, 0, types, arguments);
    va_end(arguments);

    json_t *rows = json_array();
    if (json_array_append_new(database->results, rows) || !values) {
        stele_fail(&database->failure, STELE_ERR_IO, NULL, "a value cannot be stored");
        return NULL;
    }
    run(database, sql, values, rows);
    return rows;
}

void stele_database_abort(stele_database *database, const stele_error *cause)
{
    if (!database->failure.status) database->failure = *cause;
}

stele_status stele_database_end(stele_database *database, stele_error *err)
{
    if (!database->failure.status && execute(database, "COMMIT")) return STELE_OK;
    execute(database, "ROLLBACK");
    *err = database->failure;
    return err->status;
}

const char *stele_row_text(const json_t *row, const char *column)
{
    const char *text = json_string_value(json_object_get(row, column));
    return text ? text : "";
}

int64_t stele_row_integer(const json_t *row, const char *column)
{
    return json_integer_value(json_object_get(row, column));
}
