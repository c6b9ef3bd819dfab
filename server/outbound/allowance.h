/* Where the operator lets the service connect on a client's behalf: for inputs, and webhooks.
 *
 * A URL's host must be listed, by name or by address. And whatever the name, the address that it
 * resolves to must be public, or listed too. */
#ifndef STELE_SERVER_OUTBOUND_ALLOWANCE_H
#define STELE_SERVER_OUTBOUND_ALLOWANCE_H

#include <stdbool.h>

#include "engine/error.h"

typedef struct stele_allowance stele_allowance;

/* `list` has names, *.suffixes, *, addresses and CIDR ranges, with commas between; NULL allows
 * nothing. On success the caller owns *out, which any thread may read; on failure it is NULL. */
stele_status stele_allowance_parse(stele_allowance **out, const char *list, stele_error *err);

/* Accepts NULL. */
void stele_allowance_free(stele_allowance *allowance);

/* Refuses all but an http or https URL of a listed host. Looks nothing up. */
stele_status stele_allowance_check_url(const stele_allowance *allowance, const char *url,
                                       const char *input, stele_error *err);

/* `address` is in numbers. */
bool stele_allowance_admits(const stele_allowance *allowance, const char *address);

#endif
