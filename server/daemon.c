#include "server/daemon.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <uv.h>

#include "engine/version.h"
#include "server/http/address.h"
#include "server/http/http.h"
#include "server/jobs/keys.h"
#include "server/log.h"
#include "server/outbound/notifier.h"
#include "server/routes/routes.h"
#include "server/worker/confinement.h"
#include "server/worker/process.h"

enum { DRAIN_MILLISECONDS = 20 };

typedef struct {
    uv_loop_t loop;
    uv_timer_t drain;
    uv_signal_t terminate, interrupt;
    int64_t drain_time, drain_end;
    char program[PATH_MAX];
    stele_address address;
    stele_folder folder;
    stele_queue *queue;
    stele_pool *pool;
    stele_allowlist *allowlist;
    stele_notifier *notifier;
    stele_http *http;
} daemon_state;

static void on_drain(uv_timer_t *timer)
{
    const daemon_state *state = timer->loop->data;
    bool is_busy = stele_pool_running(state->pool) || stele_http_is_answering(state->http);
    if (!is_busy || g_get_monotonic_time() >= state->drain_end) uv_stop(timer->loop);
}

/* Running jobs get their time only after a first SIGTERM: whoever sends more is impatient. */
static void on_signal(uv_signal_t *handle, int number)
{
    daemon_state *state = handle->loop->data;
    if (!state->http) return;
    int64_t patience = number == SIGTERM && !state->drain_end ? state->drain_time : 0;
    stele_pool_drain(state->pool);
    stele_log("stopping (%s); jobs that do not finish in %d s go back in the queue",
              g_strsignal(number), (int)(patience / G_USEC_PER_SEC));
    state->drain_end = g_get_monotonic_time() + patience;
    uv_timer_start(&state->drain, on_drain, 0, DRAIN_MILLISECONDS);
}

static void prepare_process(void)
{
    umask(S_IRWXG | S_IRWXO); /* Unpublished photographs are nobody else's. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* An upload holds two descriptors, and the usual soft limit is 1,024. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files)) return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

static stele_status open_loop(daemon_state *state, stele_error *err)
{
    uv_loop_t *loop = &state->loop;
    int code = uv_exepath(state->program, &(size_t){sizeof state->program});
    if (!code) code = uv_loop_init(loop);
    if (code) return stele_fail(err, STELE_ERR_IO, NULL, "cannot start: %s", uv_strerror(code));
    loop->data = state;
    uv_timer_init(loop, &state->drain);
    uv_signal_init(loop, &state->terminate);
    uv_signal_start(&state->terminate, on_signal, SIGTERM);
    uv_signal_init(loop, &state->interrupt);
    uv_signal_start(&state->interrupt, on_signal, SIGINT);
    return STELE_OK;
}

static void close_loop(daemon_state *state)
{
    void *handles[] = {&state->drain, &state->terminate, &state->interrupt};
    for (size_t i = 0; i < G_N_ELEMENTS(handles); i++)
        uv_close(handles[i], NULL);
    uv_run(&state->loop, UV_RUN_DEFAULT);
    uv_loop_close(&state->loop);
}

/* Of the container's, where there is one. */
static int64_t most_of_memory(void)
{
    uint64_t whole = uv_get_total_memory(), allowed = uv_get_constrained_memory();
    return (int64_t)((allowed ? MIN(allowed, whole) : whole) / 10 * 9);
}

/* The first key is made last, so that a start which fails does not use it up. */
static stele_status announce(const daemon_state *state, const stele_service *service,
                             stele_error *err)
{
    char key[STELE_KEY_TEXT_SIZE] = "";
    bool needs_key = service->is_exposed && !service->answers_only_probes;
    if (needs_key && stele_key_create_first(key, stele_queue_database(state->queue), err))
        return err->status;
    if (needs_key && !service->settings.tls_key)
        stele_log("without TLS, here or in a proxy, keys cross the network in the clear");
    if (*key) printf("The first key, '" STELE_OPERATOR "', which cannot be shown again: %s\n", key);
    printf("Listening on %s://%s:%d\n", service->settings.tls_key ? "https" : "http",
           state->address.host, state->address.port);
    fflush(stdout);
    return STELE_OK;
}

static stele_status start(daemon_state *state, stele_daemon_settings *settings, stele_error *err)
{
    int listener = -1;
    if (stele_allowlist_parse(&state->allowlist, settings->allow_hosts, err) ||
        stele_folder_open(&state->folder, settings->data, err) ||
        stele_queue_open(&state->queue, &state->folder, settings->queue, err) ||
        stele_keys_prepare(stele_queue_database(state->queue), err) ||
        stele_address_listen(&listener, &state->address, err))
        return err->status;
    stele_log("stele " STELE_VERSION " keeps its jobs in %s, and their files in %s",
              settings->queue.database ? "PostgreSQL" : state->folder.root,
              settings->queue.store ? settings->queue.store : state->folder.blobs);
    if (!stele_can_confine()) {
        stele_log("this kernel has no Landlock, so workers are not confined");
        prctl(PR_SET_DUMPABLE, 0); /* Or they could read this process's passwords in /proc. */
    }
    bool works = !g_str_equal(settings->role, "serve");
    state->pool = stele_pool_start((stele_pool_settings){
        .queue = state->queue,
        .folder = &state->folder,
        .program = state->program,
        .gpus = works ? stele_worker_count_gpus(state->program) : 0,
        .workers = (int)settings->workers,
        .memory = settings->worker_memory ? settings->worker_memory : most_of_memory(),
        .takes_no_jobs = !works,
    });
    if (settings->allow_hosts)
        state->notifier = stele_notifier_start(state->queue, state->allowlist);
    stele_service service = {
        .routes = stele_routes(),
        .folder = &state->folder,
        .queue = state->queue,
        .pool = state->pool,
        .allowlist = state->allowlist,
        .settings = settings->http,
        .is_exposed = !stele_address_is_loopback(&state->address),
        .answers_only_probes = g_str_equal(settings->role, "work"),
    };
    if (stele_http_start(&state->http, listener, service, err)) return err->status;
    return announce(state, &service, err);
}

stele_status stele_daemon_run(stele_daemon_settings settings, stele_error *err)
{
    daemon_state state = {.drain_time = settings.drain};
    if (!g_strv_contains((const char *[]){"all", "serve", "work", NULL}, settings.role))
        return stele_fail(err, STELE_ERR_OPTION, "role", "role takes all, serve or work, not '%s'",
                          settings.role);
    if (stele_address_for_listening(&state.address, settings.listen, err) ||
        stele_http_settings_check(&settings.http, err))
        return err->status;
    prepare_process();
    if (open_loop(&state, err)) return err->status;

    stele_status status = start(&state, &settings, err);
    if (!status) uv_run(&state.loop, UV_RUN_DEFAULT);
    if (state.pool) stele_pool_stop(state.pool);
    g_clear_pointer(&state.http, stele_http_stop);
    close_loop(&state);
    stele_pool_free(state.pool);
    stele_notifier_stop(state.notifier);
    stele_allowlist_free(state.allowlist);
    stele_queue_close(state.queue);
    stele_folder_close(&state.folder);
    return status;
}
