/* Replies that wait for the exchange's job, and hold no thread meanwhile. */
#ifndef STELE_SERVER_ROUTES_AWAIT_H
#define STELE_SERVER_ROUTES_AWAIT_H

#include "server/http/exchange.h"

/* The reply is the job: at its end, or after the time that Prefer asks for, which may be none. */
void stele_await_job(stele_exchange *exchange);

/* The reply is its result. If the client leaves first, the job is cancelled. */
void stele_await_result(stele_exchange *exchange);

#endif
