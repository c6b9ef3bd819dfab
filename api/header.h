/* Header values of the form `type; name=value; name="value"`. */
#ifndef STELE_API_HEADER_H
#define STELE_API_HEADER_H

#include <stdbool.h>

/* Whether the value, less its parameters, is `type` in any case. Accepts NULL. */
bool stele_header_is(const char *value, const char *type);

/* The parameter without its quotes, or NULL where it is absent. The caller frees it with g_free. */
char *stele_header_parameter(const char *value, const char *name);

#endif
