/* `stele serve`: each setting comes from its flag, else its variable, else its default. */
#include "engine/limits.h"
#include "server/cli/commands.h"
#include "server/cli/paths.h"
#include "server/daemon.h"

static stele_daemon_settings settings = {.queue.min_free = -1};

#define AMOUNT(member, of, from, to)                                                               \
    .amount = &settings.member, .measure = STELE_##of, .least = (from), .most = (to)

static const stele_flag_rule rules[] = {
    {"listen", "ADDRESS:PORT", "Off loopback, clients need a key; port 0 takes any free one",
     "127.0.0.1:8080", .text = &settings.listen},
    {"data", "DIR", "Where jobs and their files are kept (default: ~/.local/share/stele)",
     .text = &settings.data},
    {"database", "URL",
     "postgresql://USER@HOST/NAME, to share a queue (default: SQLite in the data folder)",
     .text = &settings.queue.database},
    {"store", "URL",
     "s3://BUCKET/PREFIX, reached as the AWS_* variables say (default: the data folder)",
     .text = &settings.queue.store},
    {"role", "<all, serve or work>", "Whether to serve clients, to run jobs, or both", "all",
     .text = &settings.role},
    {"workers", "N", "How many restorations run at once (default: one for each GPU, else 1)",
     AMOUNT(workers, COUNT, 1, 64)},
    {"worker_memory", "SIZE", "The most that one worker may hold, such as 8G (default: 90% of all)",
     AMOUNT(worker_memory, BYTES, 1 << 20, 0)},
    {"max_queued", "N", "How many jobs of one key may wait", "1000000",
     AMOUNT(queue.max_queued, COUNT, 1, G_MAXINT)},
    {"max_megapixels", "N", .help = "The largest picture that is taken (default: 500)"},
    {"max_exemplars", "N", .help = "How many exemplars a job may have (default: 64)"},
    {"min_free", "SIZE", "Refuse new jobs with less free disk (default: 5%, at most 1G)",
     AMOUNT(queue.min_free, BYTES, 0, 0)},
    {"retention", "TIME", "Delete finished jobs after this long, such as 30d (default: never)",
     AMOUNT(queue.retention, TIME, G_TIME_SPAN_SECOND, 0)},
    {"drain", "TIME", "How long running jobs and replies may go on after SIGTERM", "20s",
     AMOUNT(drain, TIME, 0, 0)},
    {"lease", "TIME", "How long a silent daemon keeps its jobs from the others", "20s",
     AMOUNT(queue.lease, TIME, G_TIME_SPAN_SECOND, 0)},
    {"tls_certificate", "FILE", "The certificate chain, in PEM, to speak only TLS",
     .text = &settings.http.tls_certificate},
    {"tls_key", "FILE", "Its private key, in PEM", .text = &settings.http.tls_key},
    {"allow_origins", "LIST", "Sites whose pages may call the service, with commas between",
     .text = &settings.http.allow_origins},
    {"allow_hosts", "LIST",
     "Hosts and address ranges for webhooks and inputs by URL (default: none)",
     .text = &settings.allow_hosts},
    {"public_url", "URL", "The scheme and host in links (default: each request's own)",
     .text = &settings.http.public_url},
    {"max_upload", "SIZE", "The largest multipart body or upload", "4G",
     AMOUNT(http.max_upload, BYTES, 1 << 10, 0)},
    {"max_json", "SIZE", "The largest JSON body", "64M", AMOUNT(http.max_json, BYTES, 1 << 10, 0)},
    {"max_connections", "N", "How many connections may be open", "4096",
     AMOUNT(http.max_connections, COUNT, 4, 1000000)},
    {"max_client_connections", "N", "How many of them one address may have", "2048",
     AMOUNT(http.max_client_connections, COUNT, 1, 1000000)},
    {"timeout", "TIME", "How long a client may be silent, or fall behind 1 KiB a second", "120s",
     AMOUNT(http.timeout, TIME, G_TIME_SPAN_SECOND, G_TIME_SPAN_DAY)},
    {0},
};

static stele_status run(const GArray *limits, stele_error *err)
{
    /* The engine reads these from the environment, which the workers inherit. */
    const stele_flag *limit = NULL;
    STELE_EACH_FLAG (limit, limits) {
        g_autofree char *variable = stele_flag_variable(limit->name);
        g_setenv(variable, limit->value, TRUE);
    }
    settings.data = stele_data_folder(settings.data);
    return stele_limits_check(err) ? err->status : stele_daemon_run(settings, err);
}

const stele_command stele_serve_command = {
    .name = "serve",
    .summary = "Run the HTTP service",
    .usage = "[FLAGS]",
    .about = "Runs the HTTP service until SIGTERM or SIGINT. /openapi.yaml describes its routes.",
    .rules = rules,
    .reads_environment = true,
    .run = run,
};
