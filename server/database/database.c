#include "server/database/database.h"

#include <glib.h>
#include <stdarg.h>
#include <stdatomic.h>

#include "server/database/driver.h"
#include "server/ticker.h"

enum { SLOW_MICROSECONDS = 1000000, LOOKING_MICROSECONDS = 500000 };

struct stele_database {
    const stele_driver *driver;
    char *location;
    /* Once it has been slow to fail, only the prober waits for it. Otherwise every thread would
     * in turn, those that answer probes too. */
    atomic_bool is_away;
    stele_ticker *prober;
    GMutex writing; /* Guards writer. */
    void *writer;
    GAsyncQueue *idle; /* Those places in `readers` that no transaction has. */
    void *readers[];   /* Each is NULL until it is first needed. */
};

struct stele_transaction {
    stele_database *database;
    void **connection; /* NULL while the database is away. */
    stele_access access;
    int64_t began; /* On the monotonic clock. */
    json_int_t time;
    json_t *results; /* Owns all that it has returned. */
    stele_error failure;
};

static stele_status connect_to(const stele_database *database, void **connection, stele_error *err)
{
    stele_status status = database->driver->connect(connection, database->location, err);
    if (status) g_clear_pointer(connection, database->driver->disconnect);
    return status;
}

static void take_connection(stele_transaction *transaction)
{
    stele_database *database = transaction->database;
    if (transaction->access == STELE_READ) {
        transaction->connection = g_async_queue_pop(database->idle);
    } else {
        g_mutex_lock(&database->writing);
        transaction->connection = &database->writer;
    }
    transaction->began = g_get_monotonic_time();
}

static void return_connection(stele_transaction *transaction)
{
    void **connection = g_steal_pointer(&transaction->connection);
    if (transaction->access == STELE_READ)
        g_async_queue_push_front(transaction->database->idle, connection);
    else
        g_mutex_unlock(&transaction->database->writing);
}

static stele_transaction *begin(stele_database *database, stele_access access, bool insists)
{
    stele_transaction *transaction = g_new(stele_transaction, 1);
    *transaction =
        (stele_transaction){.database = database, .access = access, .results = json_array()};
    if (insists || !database->is_away) take_connection(transaction);
    if (transaction->connection && !insists && database->is_away) return_connection(transaction);

    void **connection = transaction->connection;
    stele_error *failure = &transaction->failure;
    if (connection && (*connection || !connect_to(database, connection, failure)))
        database->driver->begin(*connection, access, &transaction->time, failure);
    else /* Clients read this, and the cause may name a host. */
        stele_fail(failure, connection ? failure->status : STELE_ERR_UNAVAILABLE, NULL,
                   "cannot reach the queue's database");
    return transaction;
}

stele_transaction *stele_transaction_begin(stele_database *database, stele_access access)
{
    return begin(database, access, false);
}

static void probe(void *context)
{
    stele_database *database = context;
    if (database->is_away &&
        !stele_transaction_end(begin(database, STELE_READ, true), &(stele_error){0}))
        database->is_away = false;
}

stele_status stele_database_open(stele_database **out, const char *location, stele_error *err)
{
    const stele_driver *driver =
        g_path_is_absolute(location) ? &stele_sqlite_driver : &stele_postgres_driver;
    stele_database *database = g_malloc0(sizeof *database + driver->readers * sizeof(void *));
    database->driver = driver;
    database->location = g_strdup(location);
    database->idle = g_async_queue_new();
    for (int i = 0; i < driver->readers; i++)
        g_async_queue_push(database->idle, &database->readers[i]);
    g_mutex_init(&database->writing);
    database->prober = stele_ticker_start("prober", LOOKING_MICROSECONDS, probe, database);
    *out = database;
    stele_status status = connect_to(database, &database->writer, err);
    if (status) g_clear_pointer(out, stele_database_close);
    return status;
}

void stele_database_close(stele_database *database)
{
    if (!database) return;
    stele_ticker_stop(database->prober);
    g_async_queue_unref(database->idle);
    for (int i = 0; i < database->driver->readers; i++)
        g_clear_pointer(&database->readers[i], database->driver->disconnect);
    g_clear_pointer(&database->writer, database->driver->disconnect);
    g_mutex_clear(&database->writing);
    g_free(database->location);
    g_free(database);
}

const json_t *stele_sql(stele_transaction *transaction, const char *sql, const char *types, ...)
{
    if (transaction->failure.status) return NULL;
    va_list arguments;
    va_start(arguments, types);
    json_auto_t *values = json_vpack_ex(NULL, 0, types, arguments);
    va_end(arguments);

    json_t *rows = json_array();
    if (json_array_append_new(transaction->results, rows) || !values)
        stele_fail(&transaction->failure, STELE_ERR_SYNTAX, NULL, "a name or value is not UTF-8");
    else
        transaction->database->driver->run(*transaction->connection, sql, values, rows,
                                           &transaction->failure);
    return transaction->failure.status ? NULL : rows;
}

json_int_t stele_transaction_time(const stele_transaction *transaction)
{
    return transaction->time;
}

void stele_transaction_fail(stele_transaction *transaction, stele_status status, const char *input,
                            const char *format, ...)
{
    if (transaction->failure.status) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *detail = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    stele_fail(&transaction->failure, status, input, "%s", detail);
}

stele_status stele_transaction_end(stele_transaction *transaction, stele_error *err)
{
    stele_database *database = transaction->database;
    stele_error *failure = &transaction->failure;
    if (transaction->connection) {
        if (*transaction->connection)
            database->driver->end(*transaction->connection, !failure->status, failure);
        if (failure->status == STELE_ERR_UNAVAILABLE &&
            g_get_monotonic_time() - transaction->began > SLOW_MICROSECONDS)
            database->is_away = true;
        return_connection(transaction);
    }

    stele_status status = failure->status;
    if (status) *err = *failure;
    json_decref(transaction->results);
    g_free(transaction);
    return status;
}

stele_status stele_transaction_end_with(json_t **result, stele_transaction *transaction,
                                        stele_error *err)
{
    if (!stele_transaction_end(transaction, err)) return STELE_OK;
    g_clear_pointer(result, json_decref);
    return err->status;
}

const char *stele_row_text(const json_t *row, const char *column)
{
    const char *text = json_string_value(json_object_get(row, column));
    return text ? text : "";
}

json_int_t stele_row_integer(const json_t *row, const char *column)
{
    return json_integer_value(json_object_get(row, column));
}
