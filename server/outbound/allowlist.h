/* Where the operator lets the service connect on a client's behalf: for inputs, and webhooks.
 *
 * A URL's host must be listed, by name or by address. And whatever the name, the address that it
 * resolves to must be public, or listed too. */
#ifndef STELE_SERVER_OUTBOUND_ALLOWLIST_H
#define STELE_SERVER_OUTBOUND_ALLOWLIST_H

#include "engine/error.h"

typedef struct stele_allowlist stele_allowlist;

/* `list` has names, *.suffixes, *, addresses and CIDR ranges, with commas between; NULL allows
 * nothing. On success the caller owns *out, which any thread may read; on failure it is NULL. */
stele_status stele_allowlist_parse(stele_allowlist **out, const char *list, stele_error *err);

/* Accepts NULL. */
void stele_allowlist_free(stele_allowlist *allowlist);

/* Refuses all but an http or https URL of a listed host. Looks nothing up. */
stele_status stele_allowlist_check_url(const stele_allowlist *allowlist, const char *url,
                                       const char *input, stele_error *err);

/* `address` is in numbers. */
bool stele_allowlist_admits(const stele_allowlist *allowlist, const char *address);

#endif
