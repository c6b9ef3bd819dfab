/* A submission's files, made ready for the queue. */
#ifndef STELE_SERVER_ROUTES_INPUTS_H
#define STELE_SERVER_ROUTES_INPUTS_H

#include "api/submission.h"
#include "server/http/exchange.h"

/* Finishes the request's body, and hashes the files that came in it. The exchange keeps the result;
 * NULL on failure. */
stele_submission *stele_inputs_receive(const stele_exchange *exchange, stele_error *err);

/* Then fetches the files that it names by URL, and checks that its uploads are the owner's. */
stele_status stele_inputs_gather(const stele_exchange *exchange, const stele_submission *submission,
                                 stele_error *err);

/* The gathered files as the queue takes them. They borrow from the submission; g_free the array. */
stele_job_file *stele_inputs_list(const stele_submission *submission);

#endif
