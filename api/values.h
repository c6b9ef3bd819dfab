/* Values as every document spells them. The caller owns the results. */
#ifndef STELE_API_VALUES_H
#define STELE_API_VALUES_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Microseconds since 1970, as RFC 3339 in UTC; null for 0. */
json_t *stele_time_json(int64_t microseconds);

/* The reverse, from any zone. A time before 1970 gives 1, since 0 means none. */
bool stele_time_parse(int64_t *microseconds, const char *text);

/* For what a client sent, which need not be UTF-8. */
json_t *stele_text_json(const char *text);

#endif
