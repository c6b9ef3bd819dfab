/* A job as Islandora's Alpaca asks for one: a GET, with the picture's URL and flags in headers. */
#ifndef STELE_SERVER_HTTP_ISLANDORA_H
#define STELE_SERVER_HTTP_ISLANDORA_H

#include "api/submission.h"
#include "server/http/exchange.h"

/* Alpaca fills Authorization with Drupal's token, so Stele's key comes among the flags. For g_free;
 * NULL where there is none. */
char *stele_islandora_key(const stele_exchange *exchange);

/* Adds what the headers ask for. */
stele_status stele_islandora_read(stele_submission *submission, const stele_exchange *exchange,
                                  stele_error *err);

#endif
