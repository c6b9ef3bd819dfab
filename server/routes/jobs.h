/* The routes that list, read, cancel and delete jobs. */
#ifndef STELE_SERVER_ROUTES_JOBS_H
#define STELE_SERVER_ROUTES_JOBS_H

#include "server/http/exchange.h"

/* {"inputs", "outputs"} of a job, which the caller owns; NULL on failure. */
json_t *stele_job_files(const stele_exchange *exchange, const stele_job *job, stele_error *err);

/* Replies with the exchange's job. */
stele_status stele_reply_job(stele_exchange *exchange, unsigned status, stele_error *err);

#endif
