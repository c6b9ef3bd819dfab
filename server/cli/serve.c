/* `stele serve`: each setting comes from its flag, else its variable, else its default. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/limits.h"
#include "server/cli/amounts.h"
#include "server/cli/commands.h"
#include "server/cli/flags.h"
#include "server/daemon.h"

typedef struct {
    const char *flag, *value, *initial, *help;
    enum { TEXT, AMOUNT, EXPORTED } kind; /* Workers read an exported one from their environment. */
    stele_measure measure;
    size_t offset; /* Of a const char *, or of an amount's int64_t. */
    int64_t least, most;
} setting;

#define TEXT_AT(member) .kind = TEXT, .offset = offsetof(stele_daemon_settings, member)
#define AMOUNT_AT(member, of, from, to)                                                            \
    .kind = AMOUNT, .offset = offsetof(stele_daemon_settings, member), .measure = (of),            \
    .least = (from), .most = (to)

static const setting settings[] = {
    {"listen", "ADDRESS:PORT", "127.0.0.1:8080",
     "Off loopback, clients need a key; port 0 takes any free one", TEXT_AT(listen)},
    {"data", "DIR", NULL, "Where jobs and their files are kept (default ~/.local/share/stele)",
     TEXT_AT(data)},
    {"database", "URL", NULL,
     "postgresql://USER@HOST/NAME, to share a queue (default SQLite in the data folder)",
     TEXT_AT(queue.database)},
    {"store", "URL", NULL,
     "s3://BUCKET/PREFIX, reached as the AWS_* variables say (default the data folder)",
     TEXT_AT(queue.store)},
    {"role", "all|serve|work", "all", "Whether to serve clients, to run jobs, or both",
     TEXT_AT(role)},
    {"workers", "N", NULL, "How many restorations run at once (default one for each GPU, else 1)",
     AMOUNT_AT(workers, STELE_COUNT, 1, 64)},
    {"worker-memory", "SIZE", NULL,
     "The most that one worker may hold, such as 8G (default 90% of all)",
     AMOUNT_AT(worker_memory, STELE_BYTES, 1 << 20, 0)},
    {"max-queued", "N", "1000000", "How many jobs of one key may wait",
     AMOUNT_AT(queue.max_queued, STELE_COUNT, 1, G_MAXINT)},
    {"max-megapixels", "N", NULL, "The largest picture that is taken (default 500)",
     .kind = EXPORTED},
    {"max-exemplars", "N", NULL, "How many exemplars a job may have (default 64)",
     .kind = EXPORTED},
    {"min-free", "SIZE", NULL, "Refuse new jobs with less free disk (default 5%, at most 1G)",
     AMOUNT_AT(queue.min_free, STELE_BYTES, 0, 0)},
    {"retention", "TIME", NULL, "Delete finished jobs after this long, such as 30d (default never)",
     AMOUNT_AT(queue.retention, STELE_TIME, G_TIME_SPAN_SECOND, 0)},
    {"drain", "TIME", "20s", "How long running jobs and replies may go on after SIGTERM",
     AMOUNT_AT(drain, STELE_TIME, 0, 0)},
    {"lease", "TIME", "20s", "How long a silent daemon keeps its jobs from the others",
     AMOUNT_AT(queue.lease, STELE_TIME, G_TIME_SPAN_SECOND, 0)},
    {"tls-certificate", "FILE", NULL, "The certificate chain, in PEM, to speak only TLS",
     TEXT_AT(http.tls_certificate)},
    {"tls-key", "FILE", NULL, "Its private key, in PEM", TEXT_AT(http.tls_key)},
    {"allow-origins", "LIST", NULL, "Sites whose pages may call the service, with commas between",
     TEXT_AT(http.allow_origins)},
    {"allow-hosts", "LIST", NULL,
     "Hosts and address ranges for webhooks and inputs by URL (default none)",
     TEXT_AT(allow_hosts)},
    {"public-url", "URL", NULL, "The scheme and host in links (default each request's own)",
     TEXT_AT(http.public_url)},
    {"max-upload", "SIZE", "4G", "The largest multipart body or upload",
     AMOUNT_AT(http.max_upload, STELE_BYTES, 1 << 10, 0)},
    {"max-json", "SIZE", "64M", "The largest JSON body",
     AMOUNT_AT(http.max_json, STELE_BYTES, 1 << 10, 0)},
    {"max-connections", "N", "4096", "How many connections may be open",
     AMOUNT_AT(http.max_connections, STELE_COUNT, 4, 1000000)},
    {"max-client-connections", "N", "2048", "How many of them one address may have",
     AMOUNT_AT(http.max_client_connections, STELE_COUNT, 1, 1000000)},
    {"timeout", "TIME", "120s", "How long a client may be silent, or fall behind 1 KiB a second",
     AMOUNT_AT(http.timeout, STELE_TIME, G_TIME_SPAN_SECOND, G_TIME_SPAN_DAY)},
};

enum { SETTINGS = G_N_ELEMENTS(settings) };

/* For g_free. */
static char *variable_of(const setting *each)
{
    g_autofree char *capitals = g_ascii_strup(each->flag, -1);
    return g_strdelimit(g_strconcat("STELE_", capitals, NULL), "-", '_');
}

void stele_serve_help(void)
{
    puts("Usage: stele serve [FLAGS]\n\n"
         "Runs the HTTP service until SIGTERM or SIGINT. /openapi.yaml describes its routes.\n");
    for (const setting *each = settings; each < settings + SETTINGS; each++) {
        g_autofree char *variable = variable_of(each);
        printf("  --%s %s, or %s\n      %s", each->flag, each->value, variable, each->help);
        if (each->initial) printf(" (default %s)", each->initial);
        putchar('\n');
    }
}

static stele_status read_flags(const char *values[SETTINGS], char **words, stele_error *err)
{
    stele_flags flags = {.words = words};
    while (stele_flags_remain(&flags)) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        g_autofree char *name = g_strdelimit(g_strdup(flag.name), "_", '-');
        int i = 0;
        while (i < SETTINGS && !g_str_equal(settings[i].flag, name))
            i++;
        if (i == SETTINGS) return stele_flag_refuse(&flag, "serve", err);
        if (!*flag.value) return stele_fail(err, STELE_ERR_OPTION, name, "%s needs a value", name);
        values[i] = flag.value;
    }
    return STELE_OK;
}

static stele_status apply(stele_daemon_settings *daemon, const setting *each, const char *flagged,
                          stele_error *err)
{
    g_autofree char *variable = variable_of(each);
    const char *text = flagged ? flagged : getenv(variable);
    if (!text || !*text) text = each->initial;
    if (!text) return STELE_OK;
    void *member = (char *)daemon + each->offset;
    if (each->kind == AMOUNT)
        return stele_amount_read(member, text, each->measure, each->least, each->most, each->flag,
                                 err);
    if (each->kind == TEXT)
        *(const char **)member = text;
    else if (flagged)
        setenv(variable, flagged, 1);
    return STELE_OK;
}

stele_status stele_serve_command(char **words, stele_error *err)
{
    g_autofree char *default_data = g_build_filename(g_get_user_data_dir(), "stele", NULL);
    stele_daemon_settings daemon = {.data = default_data, .queue.min_free = -1};
    const char *values[SETTINGS] = {0};
    if (read_flags(values, words, err)) return err->status;
    for (int i = 0; i < SETTINGS; i++)
        if (apply(&daemon, &settings[i], values[i], err)) return err->status;
    return stele_limits_check(err) ? err->status : stele_daemon_run(daemon, err);
}
