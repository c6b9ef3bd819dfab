/* Whose a request is, and whether it may have what it asks for. */
#ifndef STELE_SERVER_HTTP_ACCESS_H
#define STELE_SERVER_HTTP_ACCESS_H

#include "server/http/router.h"

/* Finds the route, and sets the exchange's owner and its job; or makes its reply ready. */
void stele_access_admit(stele_exchange *exchange);

/* Whether the key or link that admitted a request is still good. */
bool stele_access_lasts(const stele_exchange *exchange);

/* Fails, just as if there were none, unless the exchange's owner has the job or the file that the
 * route's parameters name. Fills exchange->job or exchange->file. */
stele_status stele_access_check_object(stele_exchange *exchange, const stele_route *route,
                                       stele_error *err);

#endif
