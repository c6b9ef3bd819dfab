/* Work in the foreground: its messages, its progress on a terminal, and Ctrl-C. */
#ifndef STELE_SERVER_CLI_CONSOLE_H
#define STELE_SERVER_CLI_CONSOLE_H

#include <jansson.h>

#include "engine/watch.h"

/* From now on SIGINT, SIGTERM and SIGHUP cancel the work that is given this watch. Static. */
const stele_watch *stele_console_watch(void);

/* Prints a line after "stele: ", in the place of any progress. */
[[gnu::format(printf, 1, 2)]]
void stele_console_say(const char *format, ...);

/* Prints the document on standard output, and takes it. NULL counts as running out of memory. */
stele_status stele_console_print_json(json_t *json, stele_error *err);

/* Takes the progress off the terminal, as before something goes to standard output. */
void stele_console_clear(void);

/* Clears it too. After a signal the process then dies of it, as its parent expects. main calls
 * this once the command has cleaned up. */
void stele_console_finish(void);

#endif
