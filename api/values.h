/* Values as every document spells them. The caller owns the results. */
#ifndef STELE_API_VALUES_H
#define STELE_API_VALUES_H

#include <jansson.h>
#include <stdint.h>

#include "engine/error.h"

enum { STELE_NAME_SIZE = 65 };

/* Microseconds since 1970, as RFC 3339 in UTC; null for 0. */
json_t *stele_time_json(int64_t microseconds);

/* The reverse, from any zone. A time before 1970 gives 1, since 0 means none. */
bool stele_time_parse(int64_t *microseconds, const char *text);

/* For what a client sent, which need not be UTF-8. */
json_t *stele_text_json(const char *text);

/* For names of collections and keys, which stand in URLs as they are. */
stele_status stele_name_check(const char *input, const char *text, stele_error *err);

#endif
