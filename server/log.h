/* The daemon's log, on standard error: a JSON object for each event, or on a terminal a plain
 * line. Any thread may call. */
#ifndef STELE_SERVER_LOG_H
#define STELE_SERVER_LOG_H

#include <jansson.h>

void stele_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same, with more members, which it takes. */
void stele_log_with(json_t *members, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
