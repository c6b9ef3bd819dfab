/* `stele serve`: each setting comes from its flag, else its variable, else its default. */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/cli/commands.h"
#include "server/cli/flags.h"
#include "server/daemon.h"

enum { MAX_WORKERS = 64 };
enum { LISTEN, DATA, WORKERS, SETTINGS };

static const struct {
    const char *flag, *variable, *value, *help;
} settings[SETTINGS] = {
    [LISTEN] = {"listen", "STELE_LISTEN", "HOST:PORT",
                "A loopback address; port 0 takes any free one (default 127.0.0.1:8080)"},
    [DATA] = {"data", "STELE_DATA", "DIR",
              "Where jobs and their files are kept (default ~/.local/share/stele)"},
    [WORKERS] = {"workers", "STELE_WORKERS", "N",
                 "How many jobs run at once (default one for each GPU, else 1)"},
};

void stele_serve_help(void)
{
    puts("Usage: stele serve [FLAGS]\n\n"
         "Runs the HTTP service until SIGTERM or SIGINT. /openapi.yaml describes its routes.\n");
    for (int i = 0; i < SETTINGS; i++)
        printf("  --%s %s, or %s\n      %s\n", settings[i].flag, settings[i].value,
               settings[i].variable, settings[i].help);
}

static stele_status read_values(const char *values[SETTINGS], char **words, stele_error *err)
{
    for (int i = 0; i < SETTINGS; i++) {
        const char *value = getenv(settings[i].variable);
        if (value && *value) values[i] = value;
    }
    stele_flags flags = {.words = words};
    while (stele_flags_remain(&flags)) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        int i = 0;
        while (i < SETTINGS && !g_str_equal(settings[i].flag, flag.name))
            i++;
        if (i == SETTINGS) return stele_flag_refuse(&flag, "serve", err);
        if (!*flag.value)
            return stele_fail(err, STELE_ERR_OPTION, flag.name, "%s needs a value", flag.name);
        values[i] = flag.value;
    }
    return STELE_OK;
}

stele_status stele_serve_command(char **words, stele_error *err)
{
    g_autofree char *default_data = g_build_filename(g_get_user_data_dir(), "stele", NULL);
    const char *values[SETTINGS] = {[LISTEN] = "127.0.0.1:8080", [DATA] = default_data};
    stele_address address;
    if (read_values(values, words, err) ||
        stele_address_for_listening(&address, values[LISTEN], err))
        return err->status;

    guint64 workers = 0;
    if (values[WORKERS] &&
        !g_ascii_string_to_unsigned(values[WORKERS], 10, 1, MAX_WORKERS, &workers, NULL))
        return stele_fail(err, STELE_ERR_OPTION, "workers",
                          "workers takes a whole number from 1 to %d, not '%s'", MAX_WORKERS,
                          values[WORKERS]);
    return stele_daemon_run((stele_daemon_settings){address, values[DATA], (int)workers}, err);
}
