/* Keys. Only their SHA-256 is stored: they are 256 random bits, so a slow hash would add nothing.
 * Any thread may call. */
#ifndef STELE_SERVER_JOBS_KEYS_H
#define STELE_SERVER_JOBS_KEYS_H

#include "api/values.h"
#include "server/database/database.h"

/* The key of this name has what was made while the service had no keys. */
#define STELE_OPERATOR "operator"

/* It lets a scanner of repositories know a key that has leaked. */
#define STELE_KEY_PREFIX "stele_"

enum {
    STELE_SECRET_BYTES = 32,
    STELE_KEY_TEXT_SIZE = sizeof STELE_KEY_PREFIX + 2 * STELE_SECRET_BYTES
};

/* Random bytes for a secret that the transaction will store. Without them, it fails. */
void stele_secret_draw(unsigned char bytes[STELE_SECRET_BYTES], stele_transaction *transaction);

/* Until the first key is made, any request finds a valid one with an empty name and owner. */
typedef struct {
    bool is_valid;
    char name[STELE_NAME_SIZE], owner[STELE_NAME_SIZE];
    char link_secret[STELE_KEY_TEXT_SIZE];
} stele_key;

/* Call at each start, before any key is looked for. */
stele_status stele_keys_prepare(stele_database *database, stele_error *err);

/* Makes the operator's, if no key was ever made; else leaves `text` empty. */
stele_status stele_key_create_first(char text[STELE_KEY_TEXT_SIZE], stele_database *database,
                                    stele_error *err);

/* A name is never given twice, since its data stays with it. */
stele_status stele_key_create(char text[STELE_KEY_TEXT_SIZE], stele_database *database,
                              const char *name, stele_error *err);

/* A new key for the same data, even if the old one was revoked. The old one's links end. */
stele_status stele_key_rotate(char text[STELE_KEY_TEXT_SIZE], stele_database *database,
                              const char *name, stele_error *err);

stele_status stele_key_revoke(stele_database *database, const char *name, stele_error *err);

/* Rows of name, created and revoked, oldest first. On success the caller owns *rows. */
stele_status stele_keys_list(json_t **rows, stele_database *database, stele_error *err);

/* These fail only if the database does. `text` may be NULL. */
stele_status stele_key_find(stele_key *key, stele_database *database, const char *text,
                            stele_error *err);
stele_status stele_key_find_by_name(stele_key *key, stele_database *database, const char *name,
                                    stele_error *err);

#endif
