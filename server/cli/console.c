#include "server/cli/console.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static const double seconds_between_drawings = 0.1;

static atomic_int caught;

static void catch_signal(int number)
{
    caught = number;
}

static bool show_progress(void *context, const stele_progress *progress)
{
    stele_console *console = context;
    if (console->terminal && stele_now() >= console->next_drawing) {
        console->next_drawing = stele_now() + seconds_between_drawings;
        fprintf(stderr, CLEAR_LINE "%s", progress->stage);
        if (progress->total) fprintf(stderr, " %d/%d", progress->done, progress->total);
    }
    return !caught;
}

stele_watch stele_console_start(stele_console *console)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction catching = {.sa_handler = catch_signal, .sa_flags = SA_RESTART}, before;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        /* What nohup ignores stays ignored. */
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &catching, NULL);
    *console = (stele_console){.terminal = isatty(STDERR_FILENO)};
    return (stele_watch){show_progress, console};
}

void stele_console_clear(const stele_console *console)
{
    if (console->terminal) fputs(CLEAR_LINE, stderr);
}

void stele_console_finish(const stele_console *console)
{
    stele_console_clear(console);
    if (!caught) return;
    signal(caught, SIG_DFL);
    raise(caught);
}
