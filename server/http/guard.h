/* Keeps the service to programs on this machine. Listening on loopback does not: a browser there
 * carries other sites' requests, and a proxy there carries anybody's. */
#ifndef STELE_SERVER_HTTP_GUARD_H
#define STELE_SERVER_HTTP_GUARD_H

#include "server/http/exchange.h"

/* Why the request must be refused, as static text; NULL if it may go on. */
const char *stele_guard_objection(const stele_exchange *exchange);

#endif
