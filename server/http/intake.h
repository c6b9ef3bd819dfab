/* From a request's body to a job. A failure in any step makes the exchange's reply ready. */
#ifndef STELE_SERVER_HTTP_INTAKE_H
#define STELE_SERVER_HTTP_INTAKE_H

#include "server/http/exchange.h"

/* Checks the headers and the query, and sets exchange->intake. */
void stele_intake_open(stele_exchange *exchange);

/* exchange->received must already count these bytes. */
void stele_intake_feed(stele_exchange *exchange, const char *bytes, size_t size);

/* Puts the job on disk, which may take seconds. Sets exchange->job, and replies 202 unless the
 * route waits for the result. */
void stele_intake_submit(stele_exchange *exchange);

/* Removes whatever is still staged. Accepts NULL. */
void stele_intake_close(stele_intake *intake);

#endif
