/* What requests were answered, for Prometheus and for the log. Any thread may call. */
#ifndef STELE_SERVER_HTTP_STATS_H
#define STELE_SERVER_HTTP_STATS_H

#include "server/http/exchange.h"

stele_http_stats *stele_http_stats_open(void);
void stele_http_stats_close(stele_http_stats *stats);

/* Counts and logs an exchange that is over. `whole` is whether its reply was all sent. */
void stele_http_stats_record(const stele_exchange *exchange, bool whole);

#endif
