/* What the queue's own files share. */
#ifndef STELE_SERVER_JOBS_INTERNAL_H
#define STELE_SERVER_JOBS_INTERNAL_H

#include <stdatomic.h>

#include "server/jobs/queue.h"
#include "server/storage/store.h"
#include "server/ticker.h"

struct stele_queue {
    const stele_folder *folder;
    stele_queue_settings settings;
    stele_database *database;
    stele_store store;
    stele_ticker *newsreader, *timekeeper, *sweeper;
    atomic_bool is_closing;

    GMutex listening; /* Guards listeners. */
    GArray *listeners;
    json_int_t last_news; /* The newsreader's own; negative while it has lost its place. */

    GMutex claiming; /* Guards claims. */
    GArray *claims;  /* Of stele_claim: those whose leases the timekeeper renews. */
    int64_t renewed, last_look, last_outage; /* The timekeeper's own. */
};

/* transitions.c: the only place where a job changes state.
 *
 *     accepted ⇄ running → successful, failed        either of the first two → dismissed, failed
 *
 * `job` is a row with at least these columns. */
#define STELE_JOB_KEY_COLUMNS "id, status, owner, kind, needs"

/* Of a row that was just inserted. */
void stele_job_enter(stele_transaction *transaction, const json_t *job);

/* `cause` is for a failure, else NULL. */
void stele_job_move(stele_transaction *transaction, const json_t *job, stele_job_status to,
                    const stele_error *cause);

void stele_job_erase(stele_transaction *transaction, const json_t *job);

void stele_job_attach(stele_transaction *transaction, const char *id, stele_direction direction,
                      const stele_job_file *files, size_t count);

/* Ends a transaction that has changed jobs, and has the listeners told without delay. */
stele_status stele_queue_commit(stele_queue *queue, stele_transaction *transaction,
                                stele_error *err);

/* lookup.c */

/* The job's whole row. Where there is none, or it is another's, the transaction fails. */
const json_t *stele_job_select(stele_transaction *transaction, const char *owner, const char *id);
stele_job stele_job_from_row(const stele_queue *queue, const json_t *row);

/* news.c */
void stele_news_post(stele_transaction *transaction, const char *id);
void stele_news_start(stele_queue *queue);
void stele_news_stop(stele_queue *queue);

/* claims.c */
void stele_claims_renew(stele_queue *queue);

/* upkeep.c: the timekeeper's chore, and the sweeper's. Their context is the queue. */
void stele_upkeep_keep_time(void *context);
void stele_upkeep_sweep(void *context);

/* The sweep's deletion of the finished jobs whose time is up at `now`. */
stele_status stele_queue_expire(stele_queue *queue, int64_t now, stele_error *err);

/* pairing.c */
stele_status stele_pairing_check(stele_queue *queue, stele_error *err);

#endif
