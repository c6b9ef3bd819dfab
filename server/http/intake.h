/* A request's body, read as its route says. */
#ifndef STELE_SERVER_HTTP_INTAKE_H
#define STELE_SERVER_HTTP_INTAKE_H

#include "api/submission.h"
#include "server/http/exchange.h"

/* Checks the headers and the query. A failure here or in the next makes the reply ready. */
void stele_intake_open(stele_exchange *exchange);

/* exchange->received must already count these bytes. */
void stele_intake_feed(stele_exchange *exchange, const char *bytes, size_t size);

/* Checks the whole body, which may take seconds. The exchange keeps the result; NULL on failure. */
stele_submission *stele_intake_finish(const stele_exchange *exchange, stele_error *err);

/* Removes whatever is still staged. It may be called again. */
void stele_intake_close(stele_exchange *exchange);

#endif
