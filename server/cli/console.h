/* A watch for work done in the foreground: progress on a terminal, and Ctrl-C as a cancellation. */
#ifndef STELE_SERVER_CLI_CONSOLE_H
#define STELE_SERVER_CLI_CONSOLE_H

#include "engine/watch.h"

typedef struct {
    bool terminal;
    double next_drawing;
} stele_console;

/* From now on SIGINT, SIGTERM and SIGHUP cancel the work. The watch borrows the console. */
stele_watch stele_console_start(stele_console *console);

/* Clears the line of progress, as before a message. */
void stele_console_clear(const stele_console *console);

/* Clears it too. After a signal the process then dies of it, as its parent expects;
 * so clean up first. */
void stele_console_finish(const stele_console *console);

#endif
