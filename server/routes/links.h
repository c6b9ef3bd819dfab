/* Signed links, as the service hands them out. */
#ifndef STELE_SERVER_ROUTES_LINKS_H
#define STELE_SERVER_ROUTES_LINKS_H

#include "server/http/exchange.h"

/* The absolute URL at which a browser or a viewer can GET the path `folder` + `name`, and all
 * beneath it, as this request's owner: a signed link, where one is needed. At or above the path of
 * a request that came by a link, it opens only what that link does. For g_free. */
char *stele_link_url(const stele_exchange *exchange, const char *folder, const char *name);

#endif
