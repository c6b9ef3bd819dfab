#include "server/worker/process.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/models/models.h"
#include "server/log.h"
#include "server/worker/worker.h"

enum { MAX_LINE = 16384 };

struct stele_process {
    uv_process_t child;
    uv_pipe_t channel;
    stele_process_events events;
    int open_handles;
    bool killed;
    size_t held;
    char lines[MAX_LINE];
};

char **stele_worker_environment(void)
{
    static const char *const kept[] = {"OMP_*",
                                       "GOMP_*",
                                       "ONEDNN_*",
                                       "DNNL_*",
                                       "CUDA_*",
                                       "VIPS_*",
                                       "STELE_MAX_*",
                                       "TMPDIR=*",
                                       "LD_LIBRARY_PATH=*",
                                       "TESSDATA_PREFIX=*",
                                       "?SAN_OPTIONS=*",
                                       "UBSAN_*",
                                       NULL};
    GPtrArray *environment = g_ptr_array_new();
    for (char **entry = environ; *entry; entry++)
        for (const char *const *pattern = kept; *pattern; pattern++)
            if (g_pattern_match_simple(*pattern, *entry))
                g_ptr_array_add(environment, g_strdup(*entry));
    g_autofree char *models = stele_models_folder();
    g_ptr_array_add(environment, g_strconcat("STELE_MODELS=", models, NULL));
    g_ptr_array_add(environment, NULL);
    /* By default OpenMP spins so long that two busy workers slow each other fivefold. */
    return g_environ_setenv((char **)g_ptr_array_free(environment, FALSE), "GOMP_SPINCOUNT", "3000",
                            FALSE);
}

int stele_worker_count_gpus(const char *program)
{
    char *words[] = {(char *)program, "worker", "count-gpus", NULL}, *reason = "";
    g_auto(GStrv) environment = stele_worker_environment();
    g_autofree char *answer = NULL;
    int count = 0;
    if (g_spawn_sync(NULL, words, environment, G_SPAWN_DEFAULT, NULL, NULL, &answer, NULL, NULL,
                     NULL))
        count = (int)strtol(answer, &reason, 10);
    if (!count) stele_log("no GPU:%s", *reason ? reason : " the search for one did not finish");
    return count;
}

static void on_closed(uv_handle_t *handle)
{
    stele_process *process = handle->data;
    if (--process->open_handles == 0) g_free(process);
}

static void close_handles(stele_process *process)
{
    uv_close((uv_handle_t *)&process->channel, on_closed);
    uv_close((uv_handle_t *)&process->child, on_closed);
}

static void on_ended(uv_process_t *child, int64_t status, int signal_number)
{
    stele_process *process = child->data;
    g_autofree char *how = signal_number ? g_strdup(g_strsignal(signal_number))
                                         : g_strdup_printf("exit status %d", (int)status);
    process->events.ended(process->events.context, how);
    close_handles(process);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    (void)suggested;
    stele_process *process = handle->data;
    *buffer = uv_buf_init(process->lines + process->held, MAX_LINE - process->held);
}

static void on_read(uv_stream_t *channel, ssize_t size, const uv_buf_t *buffer)
{
    (void)buffer;
    stele_process *process = channel->data;
    if (size < 0) { /* It closed the channel, or overran the buffer. */
        stele_process_kill(process);
        return;
    }
    process->held += (size_t)size;
    for (char *end = NULL;
         !process->killed && (end = memchr(process->lines, '\n', process->held));) {
        size_t length = (size_t)(end + 1 - process->lines);
        json_auto_t *message = json_loadb(process->lines, length, 0, NULL);
        process->held -= length;
        memmove(process->lines, end + 1, process->held);
        if (message)
            process->events.heard(process->events.context, message);
        else
            stele_process_kill(process);
    }
}

stele_status stele_process_spawn(stele_process **out, uv_loop_t *loop, const char *program, int gpu,
                                 char **environment, stele_process_events events, stele_error *err)
{
    stele_process *process = g_new0(stele_process, 1);
    process->events = events;
    process->open_handles = 2;
    process->child.data = process->channel.data = process;
    uv_pipe_init(loop, &process->channel, 0);

    g_autofree char *role = gpu < 0 ? g_strdup("cpu") : g_strdup_printf("%d", gpu);
    uv_stdio_container_t streams[] = {
        [STDIN_FILENO] = {UV_IGNORE},
        [STDOUT_FILENO] = {UV_INHERIT_FD, .data.fd = STDERR_FILENO},
        [STDERR_FILENO] = {UV_INHERIT_FD, .data.fd = STDERR_FILENO},
        [STELE_WORKER_FD] = {UV_CREATE_PIPE | UV_READABLE_PIPE | UV_WRITABLE_PIPE,
                             .data.stream = (uv_stream_t *)&process->channel},
    };
    uv_process_options_t options = {
        .exit_cb = on_ended,
        .file = program,
        .args = (char *[]){(char *)program, "worker", role, NULL},
        .env = environment,
        .stdio_count = G_N_ELEMENTS(streams),
        .stdio = streams,
    };
    int code = uv_spawn(loop, &process->child, &options);
    *out = code ? NULL : process;
    if (code) {
        close_handles(process);
        return stele_fail(err, STELE_ERR_CRASH, NULL, "%s", uv_strerror(code));
    }
    uv_read_start((uv_stream_t *)&process->channel, lend_buffer, on_read);
    return STELE_OK;
}

int stele_process_id(const stele_process *process)
{
    return process->child.pid;
}

static void on_written(uv_write_t *request, int status)
{
    (void)status; /* A write fails only to a dead worker, whose end is reported anyway. */
    free(request->data);
    g_free(request);
}

void stele_process_send(stele_process *process, const json_t *message)
{
    uv_write_t *request = g_new(uv_write_t, 1);
    char *text = json_dumps(message, JSON_COMPACT);
    request->data = text;
    uv_buf_t buffer = uv_buf_init(text, text ? strlen(text) : 0);
    if (text && uv_write(request, (uv_stream_t *)&process->channel, &buffer, 1, on_written) == 0)
        return;
    on_written(request, 0);
    stele_process_kill(process);
}

void stele_process_kill(stele_process *process)
{
    process->killed = true;
    uv_read_stop((uv_stream_t *)&process->channel);
    uv_process_kill(&process->child, SIGKILL);
}
