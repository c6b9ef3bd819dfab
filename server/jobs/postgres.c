/* PostgreSQL. Nothing outlasts a transaction, neither lock, setting nor prepared statement, so a
 * pooler such as PgBouncer may stand between. */
#include <glib.h>
#include <libpq-fe.h>
#include <stdlib.h>
#include <string.h>

#include "server/jobs/driver.h"

enum { READERS = 4 }; /* A server allows 100 connections by default, for all daemons. */
enum { INT8_OID = 20, INT2_OID = 21, INT4_OID = 23, TEXT_OID = 25, NUMERIC_OID = 1700 };

#define CLOCK "SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000 AS BIGINT)"
/* The server drops a writer that freezes, or it would hold up every other daemon. The lock's
 * number spells "stele". */
#define TAKE_TURN                                                                                  \
    "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s';" \
    "SELECT pg_advisory_xact_lock(495689690213);"

static const char *const beginnings[] = {
    [STELE_READ] = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;" CLOCK,
    [STELE_WRITE] = TAKE_TURN CLOCK,
    [STELE_WRITE_UNSYNCED] = TAKE_TURN "SET LOCAL synchronous_commit = off;" CLOCK,
};

static void ignore_notice(void *context, const char *notice)
{
    (void)context;
    (void)notice;
}

static stele_status connect_url(void **out, const char *url, stele_error *err)
{
    /* libpq's own complaint would quote the URL, and so its password. */
    PQconninfoOption *parsed = strstr(url, "://") ? PQconninfoParse(url, NULL) : NULL;
    if (!parsed)
        return stele_fail(err, STELE_ERR_OPTION, "database",
                          "database takes a URL such as postgresql://USER@HOST/NAME");
    PQconninfoFree(parsed);

    /* The URL overrides what comes before it. */
    const char *names[] = {"connect_timeout",
                           "tcp_user_timeout",
                           "keepalives_idle",
                           "application_name",
                           "dbname",
                           "client_encoding",
                           NULL};
    const char *values[] = {"5", "15000", "10", "stele", url, "UTF8", NULL};
    PGconn *connection = *out = PQconnectdbParams(names, values, true);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    if (PQstatus(connection) == CONNECTION_OK) return STELE_OK;
    const char *cause = PQerrorMessage(connection);
    return stele_fail(err, STELE_ERR_UNAVAILABLE, NULL, "cannot reach the queue's database: %.*s",
                      (int)strcspn(cause, "\n"), cause);
}

static void disconnect(void *connection)
{
    PQfinish(connection);
}

static stele_status check(const PGconn *connection, const PGresult *result, stele_error *err)
{
    ExecStatusType outcome = PQresultStatus(result);
    if (outcome == PGRES_COMMAND_OK || outcome == PGRES_TUPLES_OK) return STELE_OK;
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!code || PQstatus(connection) != CONNECTION_OK)
        return stele_fail(err, STELE_ERR_UNAVAILABLE, NULL, "cannot reach the queue's database");

    /* Connections, rollbacks, the operator's doing, and a server that has become a standby. */
    bool passes = g_regex_match_simple("^(08|40|57|25006)", code, 0, 0);
    stele_status status = passes                       ? STELE_ERR_UNAVAILABLE
                          : g_str_equal(code, "53100") ? STELE_ERR_FULL
                                                       : STELE_ERR_IO;
    return stele_fail(err, status, NULL, "the queue's database failed: %s",
                      PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
}

static stele_status begin(void *connection, stele_access access, json_int_t *now, stele_error *err)
{
    PGresult *result = PQexec(connection, beginnings[access]);
    if (PQresultStatus(result) != PGRES_TUPLES_OK) { /* The server may have restarted. */
        PQclear(result);
        PQreset(connection);
        result = PQexec(connection, beginnings[access]);
    }
    stele_status status = check(connection, result, err);
    if (!status) *now = strtoll(PQgetvalue(result, 0, 0), NULL, 10);
    PQclear(result);
    return status;
}

static json_t *read_row(const PGresult *result, int number)
{
    json_t *row = json_object();
    for (int i = 0; i < PQnfields(result); i++) {
        if (PQgetisnull(result, number, i)) continue;
        const char *text = PQgetvalue(result, number, i);
        Oid type = PQftype(result, i);
        bool is_integer =
            type == INT8_OID || type == INT4_OID || type == INT2_OID || type == NUMERIC_OID;
        json_object_set_new(row, PQfname(result, i),
                            is_integer ? json_integer(strtoll(text, NULL, 10)) : json_string(text));
    }
    return row;
}

static stele_status run(void *connection, const char *sql, const json_t *values, json_t *rows,
                        stele_error *err)
{
    size_t count = json_array_size(values);
    Oid *types = g_new0(Oid, count); /* The server infers a null's. */
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_array_get(values, i);
        if (!json_is_null(value)) types[i] = json_is_integer(value) ? INT8_OID : TEXT_OID;
        g_ptr_array_add(texts, json_is_integer(value)
                                   ? g_strdup_printf("%lld", json_integer_value(value))
                                   : g_strdup(json_string_value(value)));
    }
    PGresult *result = PQexecParams(connection, sql, (int)count, types,
                                    (const char *const *)texts->pdata, NULL, NULL, 0);
    g_free(types);
    stele_status status = check(connection, result, err);
    for (int i = 0; !status && i < PQntuples(result); i++)
        json_array_append_new(rows, read_row(result, i));
    PQclear(result);
    return status;
}

static stele_status end(void *connection, bool commits, stele_error *err)
{
    PGresult *result = PQexec(connection, commits ? "COMMIT" : "ROLLBACK");
    stele_status status = commits ? check(connection, result, err) : STELE_OK;
    PQclear(result);
    return status;
}

const stele_driver stele_postgres_driver = {READERS, connect_url, disconnect, begin, run, end};
