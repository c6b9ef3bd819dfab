/* Deadlines for slow clients. libmicrohttpd's own timeout ends only silence, so a byte now and then
 * would hold a connection for ever. Any thread may call. */
#ifndef STELE_SERVER_HTTP_CLIENTS_H
#define STELE_SERVER_HTTP_CLIENTS_H

#include <microhttpd.h>

#include "server/http/http.h"

/* A client has `patience` microseconds for a request's headers, and may fall that far behind with
 * its body. */
stele_clients *stele_clients_open(int64_t patience);

/* Only once the server has stopped. */
void stele_clients_close(stele_clients *clients);

/* For MHD_OPTION_NOTIFY_CONNECTION, with the clients as its context. */
void stele_clients_notice(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode code);

/* It is the client's turn: for the next request, or for this one's body. */
void stele_client_await(struct MHD_Connection *connection);

/* These bytes earn it more time. */
void stele_client_credit(struct MHD_Connection *connection, size_t size);

/* It is the service's turn, which has no deadline. */
void stele_client_excuse(struct MHD_Connection *connection);

unsigned stele_clients_count(stele_clients *clients);

#endif
