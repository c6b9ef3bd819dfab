/* The row with an empty name stands for callers without a key, and goes with the first key. */
#include "server/jobs/keys.h"

#include <glib.h>
#include <openssl/rand.h>
#include <stdio.h>

void stele_secret_draw(unsigned char bytes[STELE_SECRET_BYTES], stele_transaction *transaction)
{
    if (RAND_bytes(bytes, STELE_SECRET_BYTES) != 1)
        stele_transaction_fail(transaction, STELE_ERR_IO, NULL, "the system has no random numbers");
}

static void make_secret(char text[STELE_KEY_TEXT_SIZE], stele_transaction *transaction)
{
    unsigned char bytes[STELE_SECRET_BYTES] = {0};
    stele_secret_draw(bytes, transaction);
    size_t length = g_strlcpy(text, STELE_KEY_PREFIX, STELE_KEY_TEXT_SIZE);
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(text + length + 2 * i, 3, "%02x", bytes[i]);
}

static char *hash_of(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

/* Adds the row, or renews its secrets. */
static void issue(char text[STELE_KEY_TEXT_SIZE], stele_transaction *transaction, const char *name)
{
    char link_secret[STELE_KEY_TEXT_SIZE];
    make_secret(text, transaction);
    make_secret(link_secret, transaction);
    g_autofree char *hash = hash_of(text);
    json_int_t now = stele_transaction_time(transaction);
    stele_sql(transaction,
              "INSERT INTO keys (name, owner, hash, link_secret, created)"
              " VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name)"
              " DO UPDATE SET hash = $3, link_secret = $4, created = $5, revoked = NULL",
              "[s, s, s, s, I]", name, g_str_equal(name, STELE_OPERATOR) ? "" : name, hash,
              link_secret, now);
    if (*name) stele_sql(transaction, "DELETE FROM keys WHERE name = ''", "[]");
}

/* Issues `name` unless the statement finds a row. */
static stele_status issue_unless(char text[STELE_KEY_TEXT_SIZE], stele_database *database,
                                 const char *name, const char *sql, stele_error *err)
{
    *text = '\0';
    stele_transaction *transaction = stele_transaction_begin(database, STELE_WRITE);
    if (!stele_sql_row(transaction, sql, "[]")) issue(text, transaction, name);
    return stele_transaction_end(transaction, err);
}

stele_status stele_keys_prepare(stele_database *database, stele_error *err)
{
    char unused[STELE_KEY_TEXT_SIZE];
    return issue_unless(unused, database, "", "SELECT name FROM keys LIMIT 1", err);
}

stele_status stele_key_create_first(char text[STELE_KEY_TEXT_SIZE], stele_database *database,
                                    stele_error *err)
{
    return issue_unless(text, database, STELE_OPERATOR,
                        "SELECT name FROM keys WHERE name <> '' LIMIT 1", err);
}

static stele_transaction *begin_change(stele_database *database, const char *name, bool is_new)
{
    stele_error wrong;
    stele_transaction *transaction = stele_transaction_begin(database, STELE_WRITE);
    if (stele_name_check("name", name, &wrong))
        stele_transaction_fail(transaction, wrong.status, wrong.input, "%s", wrong.detail);
    bool exists = stele_sql_row(transaction, "SELECT name FROM keys WHERE name = $1", "[s]", name);
    if (exists && is_new)
        stele_transaction_fail(transaction, STELE_ERR_OPTION, NULL,
                               "the name '%s' is taken; `stele keys rotate %s` gives it a new key",
                               name, name);
    if (!exists && !is_new)
        stele_transaction_fail(transaction, STELE_ERR_OPTION, NULL,
                               "no key is called '%s'; see `stele keys list`", name);
    return transaction;
}

stele_status stele_key_create(char text[STELE_KEY_TEXT_SIZE], stele_database *database,
                              const char *name, stele_error *err)
{
    stele_transaction *transaction = begin_change(database, name, true);
    issue(text, transaction, name);
    return stele_transaction_end(transaction, err);
}

stele_status stele_key_rotate(char text[STELE_KEY_TEXT_SIZE], stele_database *database,
                              const char *name, stele_error *err)
{
    stele_transaction *transaction = begin_change(database, name, false);
    issue(text, transaction, name);
    return stele_transaction_end(transaction, err);
}

stele_status stele_key_revoke(stele_database *database, const char *name, stele_error *err)
{
    stele_transaction *transaction = begin_change(database, name, false);
    stele_sql(transaction, "UPDATE keys SET revoked = $2 WHERE name = $1 AND revoked IS NULL",
              "[s, I]", name, stele_transaction_time(transaction));
    return stele_transaction_end(transaction, err);
}

stele_status stele_keys_list(json_t **rows, stele_database *database, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(database, STELE_READ);
    *rows = json_deep_copy(stele_sql(
        transaction, "SELECT name, created, revoked FROM keys WHERE name <> '' ORDER BY created",
        "[]"));
    return stele_transaction_end_with(rows, transaction, err);
}

static stele_status find(stele_key *key, stele_database *database, const char *sql,
                         const char *value, stele_error *err)
{
    stele_transaction *transaction = stele_transaction_begin(database, STELE_READ);
    const json_t *row = stele_sql_row(transaction, sql, "[s]", value);
    *key = (stele_key){.is_valid = row};
    g_strlcpy(key->name, stele_row_text(row, "name"), sizeof key->name);
    g_strlcpy(key->owner, stele_row_text(row, "owner"), sizeof key->owner);
    g_strlcpy(key->link_secret, stele_row_text(row, "link_secret"), sizeof key->link_secret);
    return stele_transaction_end(transaction, err);
}

#define SELECT_KEY "SELECT name, owner, link_secret FROM keys WHERE revoked IS NULL AND "

stele_status stele_key_find(stele_key *key, stele_database *database, const char *text,
                            stele_error *err)
{
    if (!text) return stele_key_find_by_name(key, database, "", err);
    g_autofree char *hash = hash_of(text);
    return find(key, database, SELECT_KEY "(hash = $1 OR name = '')", hash, err);
}

stele_status stele_key_find_by_name(stele_key *key, stele_database *database, const char *name,
                                    stele_error *err)
{
    return find(key, database, SELECT_KEY "name = $1", name, err);
}
