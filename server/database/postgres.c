/* PostgreSQL. Nothing outlasts a transaction, neither lock, setting nor prepared statement, so a
 * pooler such as PgBouncer may stand between. */
#include <glib.h>
#include <libpq-fe.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "server/database/driver.h"

enum { READERS = 4 }; /* A server allows 100 connections by default, for all daemons. */
enum { POLL_MILLISECONDS = 100 };
enum { INT8_OID = 20, INT2_OID = 21, INT4_OID = 23, TEXT_OID = 25, NUMERIC_OID = 1700 };

#define CLOCK "SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000000 AS BIGINT)"
/* The server drops a writer that freezes, or it would hold up every other daemon. The lock's
 * number spells "stele". */
#define IDLE_SECONDS 10
#define IDLE_TIME "'" G_STRINGIFY(IDLE_SECONDS) "s'"
#define TAKE_TURN                                                                                  \
    "BEGIN ISOLATION LEVEL READ COMMITTED;"                                                        \
    "SET LOCAL idle_in_transaction_session_timeout = " IDLE_TIME ";"                               \
    "SELECT pg_advisory_xact_lock(495689690213);"

static const char *const beginnings[] = {
    [STELE_READ] = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;" CLOCK,
    [STELE_WRITE] = TAKE_TURN CLOCK,
    [STELE_WRITE_UNSYNCED] = TAKE_TURN "SET LOCAL synchronous_commit = off;" CLOCK,
};

typedef struct {
    PGconn *postgres;
    int timeout;  /* connect_timeout, in seconds; none unless positive. */
    int patience; /* Seconds that the present transaction waits for an answer. */
    bool gave_up;
} connection;

static void ignore_notice(void *, const char *)
{
}

/* libpq's own complaints would quote the URL, or take part of its password for a host or a port. */
static bool is_well_formed(const char *url)
{
    PQconninfoOption *parsed = strstr(url, "://") ? PQconninfoParse(url, NULL) : NULL;
    PQconninfoFree(parsed);
    return parsed && !g_regex_match_simple("^[^/]*//[^/@]*[/@][^?]*@", url, G_REGEX_RAW, 0);
}

static int timeout_of(PGconn *postgres)
{
    PQconninfoOption *options = PQconninfo(postgres);
    long seconds = 0;
    for (const PQconninfoOption *option = options; option && option->keyword; option++)
        if (option->val && g_str_equal(option->keyword, "connect_timeout"))
            seconds = strtol(option->val, NULL, 10);
    PQconninfoFree(options);
    return (int)MIN(seconds, G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND);
}

static stele_status connect_url(void **out, const char *url, stele_error *err)
{
    if (!is_well_formed(url))
        return stele_fail(err, STELE_ERR_OPTION, "database",
                          "database takes a URL such as postgresql://USER@HOST/NAME; in a "
                          "password, write @ as %%40, / as %%2F and %% as %%25");

    /* The URL overrides what comes before it. */
    const char *names[] = {"connect_timeout",
                           "tcp_user_timeout",
                           "keepalives_idle",
                           "application_name",
                           "dbname",
                           "client_encoding",
                           NULL};
    const char *values[] = {"5", "15000", "10", "stele", url, "UTF8", NULL};
    connection *self = *out = g_new0(connection, 1);
    self->postgres = PQconnectdbParams(names, values, true);
    self->timeout = timeout_of(self->postgres);
    PQsetNoticeProcessor(self->postgres, ignore_notice, NULL);
    if (PQstatus(self->postgres) == CONNECTION_OK) return STELE_OK;
    const char *cause = PQerrorMessage(self->postgres);
    return stele_fail(err, STELE_ERR_UNAVAILABLE, NULL, "cannot reach the queue's database: %.*s",
                      (int)strcspn(cause, "\n"), cause);
}

static void disconnect(void *opaque)
{
    connection *self = opaque;
    PQfinish(self->postgres);
    g_free(self);
}

/* A frozen server's kernel still answers keepalives, so libpq alone would wait for ever. */
static void await_result(connection *self)
{
    struct pollfd server = {PQsocket(self->postgres), POLLIN, 0};
    int64_t due = g_get_monotonic_time() + self->patience * G_TIME_SPAN_SECOND;
    while (PQisBusy(self->postgres)) {
        /* In short steps, since TLS may hold bytes that poll cannot see. */
        if (poll(&server, 1, POLL_MILLISECONDS) == 0 && self->timeout > 0 &&
            g_get_monotonic_time() > due) {
            self->gave_up = true;
            shutdown(server.fd, SHUT_RDWR);
        }
        if (!PQconsumeInput(self->postgres)) return;
    }
}

/* The last result of what was sent, as PQexec gives it. */
static PGresult *receive(connection *self)
{
    for (PGresult *last = NULL;;) {
        await_result(self);
        PGresult *next = PQgetResult(self->postgres);
        if (!next) return last;
        PQclear(last);
        last = next;
        if (PQstatus(self->postgres) != CONNECTION_OK) return last;
    }
}

static PGresult *execute(connection *self, const char *sql)
{
    return PQsendQuery(self->postgres, sql) ? receive(self) : NULL;
}

static stele_status check(const connection *self, const PGresult *result, stele_error *err)
{
    ExecStatusType outcome = PQresultStatus(result);
    if (outcome == PGRES_COMMAND_OK || outcome == PGRES_TUPLES_OK) return STELE_OK;
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!code || PQstatus(self->postgres) != CONNECTION_OK)
        return stele_fail(err, STELE_ERR_UNAVAILABLE, NULL, "cannot reach the queue's database");

    /* Connections, rollbacks, the operator's doing, and a server that has become a standby. */
    bool passes = g_regex_match_simple("^(08|40|57|25006)", code, 0, 0);
    stele_status status = passes                       ? STELE_ERR_UNAVAILABLE
                          : g_str_equal(code, "53100") ? STELE_ERR_FULL
                                                       : STELE_ERR_IO;
    return stele_fail(err, status, NULL, "the queue's database failed: %s",
                      PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
}

static stele_status begin(void *opaque, stele_access access, json_int_t *now, stele_error *err)
{
    connection *self = opaque;
    self->patience = self->timeout + (access == STELE_READ ? 0 : IDLE_SECONDS);
    self->gave_up = false;
    PGresult *result = execute(self, beginnings[access]);
    if (PQresultStatus(result) != PGRES_TUPLES_OK && !self->gave_up) {
        PQclear(result);
        PQreset(self->postgres); /* The server may have restarted. */
        result = execute(self, beginnings[access]);
    }
    stele_status status = check(self, result, err);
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

static stele_status run(void *opaque, const char *sql, const json_t *values, json_t *rows,
                        stele_error *err)
{
    connection *self = opaque;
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
    bool sent = PQsendQueryParams(self->postgres, sql, (int)count, types,
                                  (const char *const *)texts->pdata, NULL, NULL, 0);
    PGresult *result = sent ? receive(self) : NULL;
    g_free(types);
    stele_status status = check(self, result, err);
    for (int i = 0; !status && i < PQntuples(result); i++)
        json_array_append_new(rows, read_row(result, i));
    PQclear(result);
    return status;
}

static stele_status end(void *opaque, bool commits, stele_error *err)
{
    connection *self = opaque;
    PGresult *result = execute(self, commits ? "COMMIT" : "ROLLBACK");
    stele_status status = commits ? check(self, result, err) : STELE_OK;
    PQclear(result);
    return status;
}

const stele_driver stele_postgres_driver = {READERS, connect_url, disconnect, begin, run, end};
