/* The waiting room: requests suspended while their job is stored, and perhaps until it has run,
 * so that they hold up none of the server's threads. Any thread may call. */
#ifndef STELE_SERVER_HTTP_WAITING_H
#define STELE_SERVER_HTTP_WAITING_H

#include "server/http/exchange.h"

typedef struct stele_waiting_room stele_waiting_room;

stele_waiting_room *stele_waiting_open(void);

/* Call from the handler, once the body is in. Either the connection is suspended, and resumes
 * with its reply ready, or the room has closed, the reply is ready now, and this returns false. */
bool stele_waiting_enter(stele_waiting_room *room, stele_exchange *exchange);

/* Call when an exchange that entered is over. */
void stele_waiting_leave(stele_waiting_room *room);

/* See stele_http_review. */
void stele_waiting_review(stele_waiting_room *room);

/* Resumes every request, and gives their replies a moment to go out. */
void stele_waiting_close(stele_waiting_room *room);

/* Only once the server has stopped. */
void stele_waiting_free(stele_waiting_room *room);

#endif
