/* The daemon's log: one line for each event, on standard error. */
#ifndef STELE_SERVER_LOG_H
#define STELE_SERVER_LOG_H

/* Any thread may call this. */
void stele_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
