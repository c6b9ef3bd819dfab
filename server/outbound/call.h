/* One outbound HTTP request, which can reach only what the operator allows. */
#ifndef STELE_SERVER_OUTBOUND_CALL_H
#define STELE_SERVER_OUTBOUND_CALL_H

#include "server/outbound/allowlist.h"
#include "server/transfers.h"

/* It must not move while it is open. */
typedef struct {
    CURL *curl; /* Follows no redirect, and uses no proxy. */
    struct curl_slist *headers;
    const stele_allowlist *allowlist;
    bool refused, connected; /* Whether an address was found not to be allowed, and one to be. */
} stele_call;

/* Borrows the allowlist. `input` is to blame for the URL. Always close the call. */
stele_status stele_call_open(stele_call *call, const stele_allowlist *allowlist, const char *url,
                             const char *input, stele_error *err);
void stele_call_close(stele_call *call);

/* Adds "Name: value". */
[[gnu::format(printf, 2, 3)]]
void stele_call_header(stele_call *call, const char *format, ...);

/* Why the call ended with this code. Static. */
const char *stele_call_failure(const stele_call *call, CURLcode code);

#endif
