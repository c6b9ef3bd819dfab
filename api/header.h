/* Reading the values of request headers. */
#ifndef STELE_API_HEADER_H
#define STELE_API_HEADER_H

#include <stdint.h>

/* For `type; name=value; name="value"`: whether the value, less its parameters, is `type` in any
 * case. Accepts NULL. */
bool stele_header_is(const char *value, const char *type);

/* The parameter without its quotes, or NULL where it is absent. The caller frees it with g_free. */
char *stele_header_parameter(const char *value, const char *name);

/* The seconds in Prefer's `wait`, or 0. Accepts NULL. */
uint64_t stele_header_wait(const char *prefer);

/* Whether If-None-Match lists this tag, given with its quotes, or is `*`. Accepts NULL. */
bool stele_header_has_tag(const char *list, const char *tag);

typedef struct {
    enum { STELE_RANGE_WHOLE, STELE_RANGE_PART, STELE_RANGE_OUTSIDE } kind;
    uint64_t offset, size;
} stele_range;

/* What Range asks of a file of this size. As RFC 9110 allows, several ranges, another unit or
 * nonsense get the whole. Accepts NULL. */
stele_range stele_header_range(const char *range, uint64_t size);

#endif
