/* What requests were answered, for Prometheus and for the log. Any thread may call. */
#ifndef STELE_SERVER_HTTP_METERS_H
#define STELE_SERVER_HTTP_METERS_H

#include "server/http/exchange.h"

stele_meters *stele_meters_open(void);
void stele_meters_close(stele_meters *meters);

/* Counts and logs an exchange that is over. `whole` is whether its reply was all sent. */
void stele_meters_record(const stele_exchange *exchange, bool whole);

#endif
