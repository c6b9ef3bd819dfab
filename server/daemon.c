#include "server/daemon.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "engine/version.h"
#include "server/http/http.h"
#include "server/log.h"
#include "server/worker/process.h"

enum { REVIEW_MILLISECONDS = 250, EXPIRY_MILLISECONDS = 60000 };

typedef struct {
    uv_loop_t loop;
    uv_async_t changed;
    uv_timer_t review, expiry;
    uv_signal_t terminate, interrupt;
    char program[PATH_MAX];
    stele_folder folder;
    stele_queue *queue;
    stele_pool *pool;
    stele_http *http;
} daemon_state;

static void wake_loop(void *context)
{
    uv_async_send(&((daemon_state *)context)->changed);
}

static void on_changed(uv_async_t *changed)
{
    daemon_state *state = changed->loop->data;
    if (!state->http) return;
    stele_pool_review(state->pool);
    stele_http_review(state->http);
}

/* A client that leaves while suspended raises no event. */
static void on_review(uv_timer_t *timer)
{
    wake_loop(timer->loop->data);
}

static void on_expiry(uv_timer_t *timer)
{
    daemon_state *state = timer->loop->data;
    stele_error err;
    if (stele_queue_expire(state->queue, g_get_real_time(), &err))
        stele_log("cannot delete expired jobs: %s", err.detail);
}

static void on_signal(uv_signal_t *handle, int number)
{
    stele_log("stopping (%s); unfinished jobs go on at the next start", g_strsignal(number));
    uv_stop(handle->loop);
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
    uv_async_init(loop, &state->changed, on_changed);
    uv_timer_init(loop, &state->review);
    uv_timer_start(&state->review, on_review, 0, REVIEW_MILLISECONDS);
    uv_timer_init(loop, &state->expiry);
    uv_timer_start(&state->expiry, on_expiry, 0, EXPIRY_MILLISECONDS);
    uv_signal_init(loop, &state->terminate);
    uv_signal_start(&state->terminate, on_signal, SIGTERM);
    uv_signal_init(loop, &state->interrupt);
    uv_signal_start(&state->interrupt, on_signal, SIGINT);
    return STELE_OK;
}

/* Returns once the killed workers have been reaped. */
static void close_loop(daemon_state *state)
{
    void *handles[] = {&state->changed, &state->review, &state->expiry, &state->terminate,
                       &state->interrupt};
    for (size_t i = 0; i < G_N_ELEMENTS(handles); i++)
        uv_close(handles[i], NULL);
    uv_run(&state->loop, UV_RUN_DEFAULT);
    uv_loop_close(&state->loop);
}

static stele_status start(daemon_state *state, stele_daemon_settings *settings, stele_error *err)
{
    int listener = -1;
    stele_queue_listener wake = {wake_loop, state};
    if (stele_folder_open(&state->folder, settings->data, err) ||
        stele_queue_open(&state->queue, &state->folder, wake, err) ||
        stele_address_listen(&listener, &settings->address, err))
        return err->status;
    stele_log("stele " STELE_VERSION " keeps its jobs in %s", state->folder.root);
    state->pool = stele_pool_start((stele_pool_settings){
        .loop = &state->loop,
        .queue = state->queue,
        .folder = &state->folder,
        .program = state->program,
        .gpus = stele_worker_count_gpus(state->program),
        .workers = settings->workers,
    });
    stele_service service = {&state->folder, state->queue, state->pool};
    return stele_http_start(&state->http, listener, service, err);
}

stele_status stele_daemon_run(stele_daemon_settings settings, stele_error *err)
{
    daemon_state state = {0};
    prepare_process();
    if (open_loop(&state, err)) return err->status;

    stele_status status = start(&state, &settings, err);
    if (!status) {
        printf("Listening on http://%s:%d\n", settings.address.host, settings.address.port);
        fflush(stdout);
        uv_run(&state.loop, UV_RUN_DEFAULT);
    }
    g_clear_pointer(&state.http, stele_http_stop);
    if (state.pool) stele_pool_stop(state.pool);
    close_loop(&state);
    stele_pool_free(state.pool);
    stele_queue_close(state.queue);
    stele_folder_close(&state.folder);
    return status;
}
