/* The daemon's log, on standard error: a JSON object for each event, or on a terminal a plain
 * line. Any thread may call. */
#ifndef STELE_SERVER_LOG_H
#define STELE_SERVER_LOG_H

#include <jansson.h>

[[gnu::format(printf, 1, 2)]]
void stele_log(const char *format, ...);

/* The same, with more members, which it takes. */
[[gnu::format(printf, 2, 3)]]
void stele_log_with(json_t *members, const char *format, ...);

#endif
