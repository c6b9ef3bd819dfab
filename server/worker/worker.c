#include "server/worker/worker.h"

#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "api/problem.h"
#include "engine/options.h"
#include "server/worker/confinement.h"
#include "server/worker/viewing.h"

static const double SECONDS_BETWEEN_NEWS = 0.1;

/* Takes `body`. */
static void tell(const char *kind, json_t *body)
{
    json_auto_t *message = json_pack("{s:o}", kind, body);
    g_autofree char *line = json_dumps(message, JSON_COMPACT);
    dprintf(STELE_WORKER_FD, "%s\n", line);
}

/* Reads nothing past the message, so that poll sees the next one. NULL once the daemon is gone. */
static json_t *hear(void)
{
    enum { MILLISECONDS_BETWEEN_TIDYINGS = 60000 };
    struct pollfd daemon = {.fd = STELE_WORKER_FD, .events = POLLIN};
    while (stele_viewing_tidy() && poll(&daemon, 1, MILLISECONDS_BETWEEN_TIDYINGS) == 0)
        continue;
    return json_loadfd(STELE_WORKER_FD, JSON_DISABLE_EOF_CHECK, NULL);
}

typedef struct {
    const char *stage;
    double time;
    bool cancelled;
} last_news;

static bool tell_progress(void *context, const stele_progress *progress)
{
    last_news *last = context;
    double now = stele_now();
    if (progress->stage == last->stage && now - last->time < SECONDS_BETWEEN_NEWS)
        return !last->cancelled;
    tell("progress", json_pack("{s:s, s:i, s:i}", "stage", progress->stage, "done", progress->done,
                               "total", progress->total));
    /* During a task, all that the daemon can have to say is "cancel". */
    struct pollfd daemon = {.fd = STELE_WORKER_FD, .events = POLLIN};
    *last = (last_news){progress->stage, now, poll(&daemon, 1, 0) > 0};
    return !last->cancelled;
}

static void take_tasks(stele_engine *engine)
{
    for (json_t *task = NULL; (task = hear()); json_decref(task)) {
        if (json_object_get(task, "cancel")) continue;
        last_news last = {0};
        json_t *done = NULL;
        stele_error failure = {0};
        const char *kind = json_string_value(json_object_get(task, "kind"));
        if (g_strcmp0(kind, STELE_VIEW_KIND) == 0
                ? stele_viewing_run(&done, task, &failure)
                : stele_task_run(&done, engine, task, &(stele_watch){tell_progress, &last},
                                 &failure))
            tell("error", stele_error_pack(&failure));
        else
            tell("done", done);
    }
}

stele_status stele_worker_serve(int gpu, const char *folder, stele_error *err)
{
    /* If the daemon died before this line, the channel is closed and no task can come. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Terminals and systemd signal workers too, but it is for the daemon to stop them. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    /* CUDA loads its libraries and finds its devices while it can still see everything. */
    if (gpu >= 0) stele_cuda_count((char[STELE_REASON_SIZE]){0});
    if (stele_confine(folder, gpu >= 0, err)) return err->status;

    stele_engine *engine = NULL;
    stele_backend *backend = NULL;
    /* Asking for the GPU by name makes a failed check against the CPU an error. */
    int wanted = gpu < 0 ? STELE_DEVICE_CPU : STELE_DEVICE_CUDA;
    stele_status status = stele_engine_open(&engine, gpu, err);
    if (!status) status = stele_engine_backend(&backend, engine, wanted, err);
    if (!status) {
        const stele_device *device = stele_backend_device(backend);
        tell("ready", json_sprintf("%s, %s", device->kind, device->model));
        take_tasks(engine);
    }
    stele_engine_close(engine);
    return status;
}
