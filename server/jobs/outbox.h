/* Webhooks that are still to be delivered. Each is written with its job, and falls due in the
 * transaction that ends it, so none is lost and none tells of an end that was undone. */
#ifndef STELE_SERVER_JOBS_OUTBOX_H
#define STELE_SERVER_JOBS_OUTBOX_H

#include "server/database/database.h"

/* `receiver` is the URL's origin. */
void stele_outbox_add(stele_transaction *transaction, const char *job, const char *owner,
                      const char *url, const char *receiver);

/* Does nothing for a job that has no webhook, or has ended before. */
void stele_outbox_release(stele_transaction *transaction, const char *job, const char *status);

/* Takes up to `most` that are due, for a minute. On success the caller owns *rows, each with job,
 * owner, url, receiver, status, ended, attempts and secret. */
stele_status stele_outbox_claim(json_t **rows, stele_database *database, int most,
                                stele_error *err);

typedef enum {
    STELE_DELIVERED,
    STELE_UNDELIVERED,
    STELE_RECEIVER_HANGS, /* Its other webhooks wait too, or they would take every connection. */
    STELE_RECEIVER_GONE,  /* All of the owner's to that URL are dropped. */
} stele_delivery;

/* Records what became of a claimed row. Returns whether it will be tried again. */
bool stele_outbox_settle(stele_database *database, const json_t *row, stele_delivery delivery);

/* The owner's secret for signatures, made on first use or if `renew`. For g_free. */
stele_status stele_outbox_secret(char **secret, stele_database *database, const char *owner,
                                 bool renew, stele_error *err);

#endif
