/* Which pages a browser may make requests for. */
#ifndef STELE_SERVER_HTTP_ORIGINS_H
#define STELE_SERVER_HTTP_ORIGINS_H

#include "server/http/exchange.h"

/* Keeps a service without keys to programs on this machine. Listening on loopback does not: a
 * browser there carries other sites' requests, and a proxy there carries anybody's.
 * Gives why the request must be refused, as static text; NULL if it may go on. */
const char *stele_origins_objection(const stele_exchange *exchange);

/* Whether the request is a CORS preflight, whose reply is then ready. */
bool stele_origins_answer_preflight(stele_exchange *exchange);

/* Says in a reply that is ready who may read it. */
void stele_origins_mark(stele_exchange *exchange);

#endif
