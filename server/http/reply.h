/* Making an exchange's reply ready. Call one of these, once, and then set any headers. */
#ifndef STELE_SERVER_HTTP_REPLY_H
#define STELE_SERVER_HTTP_REPLY_H

#include "server/http/exchange.h"

/* These take `response`, `body` and `bytes`. media_type may be NULL. */
void stele_reply(stele_exchange *exchange, unsigned status, const char *media_type,
                 struct MHD_Response *response);
void stele_reply_json(stele_exchange *exchange, unsigned status, json_t *body);
void stele_reply_bytes(stele_exchange *exchange, const char *media_type, GBytes *bytes);
void stele_reply_empty(stele_exchange *exchange, unsigned status);

/* Problems: an error, or a refusal that its HTTP status explains. */
void stele_reply_error(stele_exchange *exchange, const stele_error *err);
void stele_reply_refusal(stele_exchange *exchange, unsigned status, const char *detail);

/* Replaces any header of that name. */
[[gnu::format(printf, 3, 4)]]
void stele_reply_header(stele_exchange *exchange, const char *name, const char *format, ...);

#endif
