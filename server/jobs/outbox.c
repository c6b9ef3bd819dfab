#include "server/jobs/outbox.h"

#include <glib.h>

#include "api/webhook.h"
#include "server/jobs/keys.h"

/* Seconds from each failure to the next attempt. */
static const json_int_t pauses[] = {2, 10, 60, 300, 1800, 7200, 18000, 36000, 86400};

static const json_int_t LEASE = G_TIME_SPAN_MINUTE;

static const char *secret_of(stele_transaction *transaction, const char *owner, bool renew)
{
    unsigned char bytes[STELE_SECRET_BYTES] = {0};
    stele_secret_draw(bytes, transaction);
    g_autofree char *text = g_base64_encode(bytes, sizeof bytes);
    return stele_row_text(
        stele_sql_row(transaction,
                      "INSERT INTO webhook_secrets VALUES ($1, $2) ON CONFLICT (owner) DO UPDATE"
                      " SET secret = CASE WHEN $3 = 1 THEN $2 ELSE webhook_secrets.secret END"
                      " RETURNING secret",
                      "[s, s+, i]", owner, STELE_WEBHOOK_SECRET_PREFIX, text, renew),
        "secret");
}

stele_status stele_outbox_secret(char **secret, stele_database *database, const char *owner,
                                 bool renew, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(database, STELE_WRITE);
    *secret = g_strdup(secret_of(transaction, owner, renew));
    return stele_transaction_end(transaction, err);
}

void stele_outbox_add(stele_transaction *transaction, const char *job, const char *owner,
                      const char *url, const char *receiver)
{
    secret_of(transaction, owner, false);
    stele_sql(transaction,
              "INSERT INTO webhooks (job, owner, url, receiver) VALUES ($1, $2, $3, $4)",
              "[s, s, s, s]", job, owner, url, receiver);
}

void stele_outbox_release(stele_transaction *transaction, const char *job, const char *status)
{
    stele_sql(
        transaction,
        "UPDATE webhooks SET status = $2, ended = $3, due = $3 WHERE job = $1 AND due IS NULL",
        "[s, s, I]", job, status, stele_transaction_time(transaction));
}

static const json_t *select_due(stele_transaction *transaction, int most)
{
    return stele_sql(transaction,
                     "SELECT webhooks.*, secret FROM webhooks JOIN webhook_secrets USING (owner)"
                     " WHERE due <= $1 ORDER BY due LIMIT $2",
                     "[I, i]", stele_transaction_time(transaction), most);
}

stele_status stele_outbox_claim(json_t **rows, stele_database *database, int most, stele_error *err)
{
    /* Mostly there is none, and a reader holds nobody up. */
    stele_transaction *transaction = stele_transaction_begin(database, STELE_READ);
    bool any = json_array_size(select_due(transaction, 1));
    *rows = NULL;
    if (stele_transaction_end(transaction, err)) return err->status;
    if (!any) return STELE_OK;

    transaction = stele_transaction_begin(database, STELE_WRITE_UNSYNCED);
    *rows = json_deep_copy(select_due(transaction, most));
    for (size_t i = 0; i < json_array_size(*rows); i++)
        stele_sql(transaction, "UPDATE webhooks SET due = $2 WHERE job = $1", "[s, I]",
                  stele_row_text(json_array_get(*rows, i), "job"),
                  stele_transaction_time(transaction) + LEASE);
    return stele_transaction_end_with(rows, transaction, err);
}

/* If this is lost, the lease ends and the webhook is sent again, which its id makes harmless. */
bool stele_outbox_settle(stele_database *database, const json_t *row, stele_delivery delivery)
{
    stele_transaction *transaction = stele_transaction_begin(database, STELE_WRITE_UNSYNCED);
    json_int_t now = stele_transaction_time(transaction),
               failures = stele_row_integer(row, "attempts");
    const char *job = stele_row_text(row, "job");
    bool again = delivery != STELE_DELIVERED && delivery != STELE_RECEIVER_GONE &&
                 failures < (json_int_t)G_N_ELEMENTS(pauses);
    if (again)
        stele_sql(transaction,
                  "UPDATE webhooks SET attempts = attempts + 1, due = $2 WHERE job = $1", "[s, I]",
                  job, now + pauses[failures] * G_TIME_SPAN_SECOND);
    else
        stele_sql(transaction, "DELETE FROM webhooks WHERE job = $1", "[s]", job);
    if (delivery == STELE_RECEIVER_HANGS)
        stele_sql(transaction, "UPDATE webhooks SET due = $3 WHERE receiver = $1 AND due <= $2",
                  "[s, I, I]", stele_row_text(row, "receiver"), now, now + LEASE);
    if (delivery == STELE_RECEIVER_GONE)
        stele_sql(transaction, "DELETE FROM webhooks WHERE owner = $1 AND url = $2", "[s, s]",
                  stele_row_text(row, "owner"), stele_row_text(row, "url"));
    stele_transaction_end(transaction, &(stele_error){0});
    return again;
}
