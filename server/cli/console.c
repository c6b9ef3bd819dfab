#include "server/cli/console.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static const double seconds_between_drawings = 0.1;

static atomic_int caught;
static bool shows_progress;

static void catch_signal(int number)
{
    caught = number;
}

void stele_console_clear(void)
{
    if (shows_progress) fputs("\r\033[K", stderr);
}

static bool show_progress(void *, const stele_progress *progress)
{
    static double next_drawing;
    if (shows_progress && stele_now() >= next_drawing) {
        next_drawing = stele_now() + seconds_between_drawings;
        stele_console_clear();
        fputs(progress->stage, stderr);
        if (progress->total) fprintf(stderr, " %d/%d", progress->done, progress->total);
    }
    return !caught;
}

const stele_watch *stele_console_watch(void)
{
    static const stele_watch watch = {show_progress, NULL};
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction catching = {.sa_handler = catch_signal, .sa_flags = SA_RESTART}, before;
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        /* What nohup ignores stays ignored. */
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &catching, NULL);
    shows_progress = isatty(STDERR_FILENO);
    return &watch;
}

void stele_console_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    stele_console_clear();
    fprintf(stderr, "stele: %s\n", line);
}

stele_status stele_console_print_json(json_t *json, stele_error *err)
{
    json_auto_t *held = json;
    if (!held) return stele_fail_memory(err);
    stele_console_clear();
    json_dumpf(held, stdout, JSON_INDENT(2));
    putchar('\n');
    return STELE_OK;
}

void stele_console_finish(void)
{
    stele_console_clear();
    if (!caught) return;
    signal(caught, SIG_DFL);
    raise(caught);
}
