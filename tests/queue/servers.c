#include "tests/queue/servers.h"

#include <arpa/inet.h>
#include <check.h>
#include <fcntl.h>
#include <glib.h>
#include <glob.h>
#include <grp.h>
#include <libpq-fe.h>
#include <poll.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/storage/paths.h"
#include "tests/service/client.h"
#include "tests/support/scratch.h"

enum { POSTGRES, S3, S3_RPC, MASTER, MASTER_RPC, VOLUME, VOLUME_RPC, FILER, FILER_RPC, PORTS };

static int ports[PORTS];
static char *folder; /* Not a scratch folder, which each test would inherit and remove. */
static const char *postgres_programs;
static GPid postgres, weed;
static uid_t user;

/* They stay bound, but not listening, so that nothing else is given them meanwhile. */
static int reserve_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_ge(fd, 0);
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    ck_assert_int_eq(bind(fd, (struct sockaddr *)&address, sizeof address), 0);
    getsockname(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
    return ntohs(address.sin_port);
}

/* PostgreSQL refuses to run as root. */
static void prepare_child(void *as_user)
{
    if (as_user && getuid() == 0 && (setgroups(0, NULL) || setgid(user) || setuid(user))) _exit(1);
    prctl(PR_SET_PDEATHSIG, as_user ? SIGQUIT : SIGKILL);
}

static GPid spawn(const char *const *words, bool as_user)
{
    GPid id = 0;
    int log = open(format("%s/log", folder), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
    ck_assert_msg(g_spawn_async_with_pipes_and_fds(folder, words, NULL,
                                                   G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH,
                                                   prepare_child, as_user ? &user : NULL, -1, log,
                                                   log, NULL, NULL, 0, &id, NULL, NULL, NULL, NULL),
                  "cannot run %s", words[0]);
    close(log);
    return id;
}

static void spawn_postgres(void)
{
    postgres = spawn(LIST(format("%s/postgres", postgres_programs), "-D", "postgres", "-F", "-k",
                          "", "-h", "127.0.0.1", "-p", format("%d", ports[POSTGRES]), "-c",
                          "shared_buffers=16MB", "-c", "dynamic_shared_memory_type=mmap"),
                     true);
}

static void spawn_weed(void)
{
    weed =
        spawn(LIST("weed", "server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
                   "-s3.ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none",
                   "-master.electionTimeout=100ms", "-master.heartbeatInterval=20ms",
                   "-master.volumeSizeLimitMB=64", "-volume.max=64", "-volume.minFreeSpace=0",
                   "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock",
                   format("-s3.port=%d", ports[S3]), format("-s3.port.grpc=%d", ports[S3_RPC]),
                   format("-master.port=%d", ports[MASTER]),
                   format("-master.port.grpc=%d", ports[MASTER_RPC]),
                   format("-volume.port=%d", ports[VOLUME]),
                   format("-volume.port.grpc=%d", ports[VOLUME_RPC]),
                   format("-filer.port=%d", ports[FILER]),
                   format("-filer.port.grpc=%d", ports[FILER_RPC])),
              false);
}

/* The answer, or NULL unless it is a success. */
static const char *ask_s3(const char *method, const char *path)
{
    char *answer = NULL;
    int status = 0;
    ck_assert(g_spawn_sync(NULL,
                           (char **)LIST("curl", "-qsf", "-X", method, "--aws-sigv4",
                                         "aws:amz:us-east-1:s3", "-u", "stele:secret", "-H",
                                         "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                                         format("http://127.0.0.1:%d/%s", ports[S3], path)),
                           NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &answer, NULL, &status, NULL));
    keep(answer);
    return status ? NULL : answer;
}

static const char *server_url(void)
{
    return format("postgresql://stele@127.0.0.1:%d/postgres", ports[POSTGRES]);
}

static void pause_for(GPid server)
{
    ck_assert_msg(waitpid(server, NULL, WNOHANG) == 0, "a server ended; see %s/log", folder);
    g_usleep(200000);
}

static void await_postgres(void)
{
    while (PQping(server_url()) != PQPING_OK)
        pause_for(postgres);
}

static void create_cluster(void)
{
    glob_t found;
    ck_assert_msg(!glob("/usr/lib/postgresql/*/bin", 0, NULL, &found), "install postgresql");
    postgres_programs = format("%s", found.gl_pathv[found.gl_pathc - 1]);
    globfree(&found);
    user = getuid() ? getuid() : getpwnam("nobody")->pw_uid;
    ck_assert_int_eq(chown(folder, user, (gid_t)-1), 0);
    int status = 0;
    waitpid(spawn(LIST(format("%s/initdb", postgres_programs), "--no-sync", "--auth=trust",
                       "--username=stele", "--encoding=UTF8", "--no-locale", "postgres"),
                  true),
            &status, 0);
    ck_assert_msg(!status, "initdb failed; see %s/log", folder);
}

void start_servers(void)
{
    folder = g_dir_make_tmp("stele-servers-XXXXXX", NULL);
    for (int i = 0; i < PORTS; i++)
        ports[i] = reserve_port();
    setenv("AWS_ENDPOINT_URL_S3", format("http://127.0.0.1:%d", ports[S3]), 1);
    setenv("AWS_ACCESS_KEY_ID", "stele", 1);
    setenv("AWS_SECRET_ACCESS_KEY", "secret", 1);
    setenv("AWS_REGION", "us-east-1", 1);
    setenv("no_proxy", "127.0.0.1", 1);
    unsetenv("AWS_SESSION_TOKEN");
    spawn_weed();
    create_cluster();
    spawn_postgres();
    await_postgres();
    while (!ask_s3("PUT", "bucket"))
        pause_for(weed);
}

/* A test cannot reap the runner's children, but it can watch them end. */
static void end_server(GPid server, int signal)
{
    struct pollfd process = {(int)syscall(SYS_pidfd_open, server, 0), POLLIN, 0};
    kill(server, signal);
    poll(&process, 1, -1);
    close(process.fd);
}

void restart_servers(void)
{
    end_server(postgres, SIGQUIT);
    end_server(weed, SIGKILL);
    spawn_postgres();
    spawn_weed();
    await_postgres();
    while (!ask_s3("GET", "bucket?list-type=2"))
        pause_for(weed);
}

void signal_postgres(int signal)
{
    kill(postgres, signal);
    g_autofree char *children = NULL;
    ck_assert(g_file_get_contents(format("/proc/%d/task/%d/children", postgres, postgres),
                                  &children, NULL, NULL));
    char *rest = children;
    for (long child = 0; (child = strtol(rest, &rest, 10)) > 0;)
        kill((pid_t)child, signal);
}

void stop_servers(void)
{
    end_server(postgres, SIGQUIT);
    end_server(weed, SIGKILL);
    static const char *const parts[PORTS] = {
        [S3_RPC] = "s3", [MASTER_RPC] = "master", [VOLUME_RPC] = "volume", [FILER_RPC] = "filer"};
    for (int i = 0; i < PORTS; i++) /* No flag moves these. */
        if (parts[i]) unlink(format("/tmp/seaweedfs-%s-grpc-%d.sock", parts[i], ports[i]));
    g_clear_pointer(&folder, stele_path_remove);
}

bool servers_are_running(void)
{
    return folder;
}

static const char *new_name(void)
{
    static int names;
    return format("test_%d_%d", getpid(), names++);
}

/* A schema is much quicker to make than a database. */
const char *new_database(void)
{
    const char *name = new_name();
    PGconn *connection = PQconnectdb(server_url());
    PGresult *result = PQexec(connection, format("CREATE SCHEMA %s", name));
    ck_assert_msg(PQresultStatus(result) == PGRES_COMMAND_OK, "%s", PQerrorMessage(connection));
    PQclear(result);
    PQfinish(connection);
    return format("%s?options=-csearch_path%%3D%s", server_url(), name);
}

const char *new_store(void)
{
    return format("s3://bucket/%s", new_name());
}

int count_objects(const char *store)
{
    const char *listing =
        ask_s3("GET", format("bucket?list-type=2&prefix=%s%%2F", strrchr(store, '/') + 1));
    ck_assert_ptr_nonnull(listing);
    int count = 0;
    for (const char *key = listing; (key = strstr(key, "<Key>")); key++)
        count++;
    return count;
}
