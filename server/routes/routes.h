/* What the service answers. Each file here ends with a table of its routes: a new one is a row
 * there, its handler above, and its entry in openapi.yaml. Tests hold the rows to that file, and
 * try each with another owner's key. */
#ifndef STELE_SERVER_ROUTES_ROUTES_H
#define STELE_SERVER_ROUTES_ROUTES_H

#include "server/http/reply.h"
#include "server/http/router.h"

/* All the tables as one, which lasts as long as the process. */
const stele_route *stele_routes(void);

#endif
