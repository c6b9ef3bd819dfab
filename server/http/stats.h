/* What requests were answered, for Prometheus and for the log. Any thread may call. */
#ifndef STELE_SERVER_HTTP_STATS_H
#define STELE_SERVER_HTTP_STATS_H

#include "server/http/exchange.h"

/* Borrows the routes. */
stele_http_stats *stele_http_stats_open(const stele_route *routes);
void stele_http_stats_close(stele_http_stats *stats);

/* Counts and logs an exchange that is over. `whole` is whether its reply was all sent. */
void stele_http_stats_record(const stele_exchange *exchange, bool whole);

/* These append to a page in Prometheus's text format: the counts, and the head of any series. */
void stele_http_stats_write(GString *page, stele_http_stats *stats);
void stele_prometheus_declare(GString *page, const char *name, const char *type, const char *help);

#endif
