/* Slow work for a request, done on other threads while its connection is suspended, so that it
 * holds up none of the server's. */
#ifndef STELE_SERVER_HTTP_ASIDE_H
#define STELE_SERVER_HTTP_ASIDE_H

#include <stdatomic.h>

#include "server/http/exchange.h"

stele_aside *stele_aside_open(void);

/* Call on the connection's thread. The connection resumes after `work`, or for a STELE_LATER route
 * when the handler says. Once closed, this does nothing and gives false. */
bool stele_aside_run(stele_exchange *exchange, stele_handler *work);

/* For a request's work that must wait on another server: adds a thread in its stead, until it calls
 * stele_aside_return. false where too many wait already. */
bool stele_aside_replace(stele_aside *aside);
void stele_aside_return(stele_aside *aside);

/* Such work gives up once this is true. */
const atomic_bool *stele_aside_closing(const stele_aside *aside);

/* Returns once all that was begun is done. */
void stele_aside_close(stele_aside *aside);

/* Only once the server has stopped. */
void stele_aside_free(stele_aside *aside);

#endif
