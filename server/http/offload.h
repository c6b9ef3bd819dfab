/* Slow work for a request, done on other threads while its connection is suspended, so that it
 * holds up none of the server's. */
#ifndef STELE_SERVER_HTTP_OFFLOAD_H
#define STELE_SERVER_HTTP_OFFLOAD_H

#include <stdatomic.h>

#include "server/http/exchange.h"

stele_offload *stele_offload_open(void);

/* Call on the connection's thread. The connection resumes after exchange->handler, or as
 * STELE_ASYNCHRONOUS describes. Once closed, this does nothing and gives false. */
bool stele_offload_run(stele_exchange *exchange);

/* A handler that stores a body and must wait on another server adds a thread in its stead for that
 * long. false where too many wait already. */
bool stele_offload_add_thread(stele_offload *offload);
void stele_offload_remove_thread(stele_offload *offload);

/* Such work gives up once this is true. */
const atomic_bool *stele_offload_closing(const stele_offload *offload);

/* Returns once all that was begun is done. */
void stele_offload_close(stele_offload *offload);

/* Only once the server has stopped. */
void stele_offload_free(stele_offload *offload);

#endif
