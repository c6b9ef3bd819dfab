/* The limits that an operator may change. Each is an environment variable, so that the command
 * line, the daemon and its workers agree. */
#ifndef STELE_ENGINE_LIMITS_H
#define STELE_ENGINE_LIMITS_H

#include "engine/error.h"

typedef enum { STELE_LIMIT_MEGAPIXELS, STELE_LIMIT_EXEMPLARS, STELE_LIMITS } stele_limit;

/* As far as its limit can be raised. */
enum { STELE_MOST_EXEMPLARS = 256 };

/* Refuses a variable that is set to anything but a whole number within its range. */
stele_status stele_limits_check(stele_error *err);

/* The default where the variable is absent or wrong. */
int stele_limit_get(stele_limit limit);

#endif
