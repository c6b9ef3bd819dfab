/* Stored files as replies: whole, in part, or not at all where the client has them. Each may have
 * to be fetched from the store first. */
#ifndef STELE_SERVER_ROUTES_FILES_H
#define STELE_SERVER_ROUTES_FILES_H

#include "server/http/exchange.h"

stele_status stele_reply_blob(stele_exchange *exchange, const char *hash, const char *media_type,
                              stele_error *err);

/* Of the exchange's job. */
stele_status stele_reply_output(stele_exchange *exchange, const char *role, stele_error *err);

#endif
