#include "server/worker/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/save.h"
#include "engine/models/models.h"
#include "server/log.h"
#include "server/storage/paths.h"
#include "server/worker/worker.h"

enum { MAX_MESSAGE = 1 << 20, SENDING_SECONDS = 10 };

/* The daemon's, less all that a worker does not need, so that a decoder's bug has no secret to
 * leak. For g_strfreev. */
static char **worker_environment(void)
{
    static const char *const kept[] = {"OMP_*",
                                       "GOMP_*",
                                       "ONEDNN_*",
                                       "DNNL_*",
                                       "CUDA_*",
                                       "VIPS_*",
                                       "STELE_MAX_*",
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
    g_auto(GStrv) environment = worker_environment();
    g_autofree char *answer = NULL;
    int count = 0;
    if (g_spawn_sync(NULL, words, environment, G_SPAWN_DEFAULT, NULL, NULL, &answer, NULL, NULL,
                     NULL))
        count = (int)strtol(answer, &reason, 10);
    if (!count) stele_log("no GPU:%s", *reason ? reason : " the search for one did not finish");
    return count;
}

static stele_status make_folders(const stele_process *process, const char *temporary,
                                 stele_error *err)
{
    /* A confined worker can see weights that come later only if their folder is there now. */
    g_autofree char *models = stele_models_folder();
    g_mkdir_with_parents(models, 0755);
    const char *folders[] = {process->inputs, process->outputs, temporary};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (g_mkdir_with_parents(folders[i], 0700)) return stele_fail_storing(NULL, err);
    return STELE_OK;
}

static stele_status start_program(stele_process *process, const stele_process_settings *settings,
                                  const char *temporary, int channel, stele_error *err)
{
    g_auto(GStrv) environment = worker_environment();
    environment = g_environ_setenv(environment, "TMPDIR", temporary, TRUE);
    environment = g_environ_setenv(environment, "HOME", temporary, TRUE);
    g_autofree char *threads = g_strdup_printf("%d", settings->threads);
    if (settings->threads)
        environment = g_environ_setenv(environment, "OMP_NUM_THREADS", threads, FALSE);

    g_autofree char *role =
        settings->gpu < 0 ? g_strdup("cpu") : g_strdup_printf("%d", settings->gpu);
    const char *words[] = {settings->program, "worker", role, settings->folder, NULL};
    g_autoptr(GError) error = NULL;
    /* Its output cannot go to our standard error: GLib would close that in the child. */
    if (g_spawn_async_with_pipes_and_fds(NULL, words, (const char *const *)environment,
                                         G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                                         NULL, NULL, -1, -1, -1, &channel, &(int){STELE_WORKER_FD},
                                         1, &process->id, NULL, NULL, NULL, &error))
        return STELE_OK;
    return stele_fail(err, STELE_ERR_CRASH, NULL, "%s", error->message);
}

stele_status stele_process_spawn(stele_process *process, stele_process_settings settings,
                                 stele_error *err)
{
    *process = (stele_process){
        .folder = g_strdup(settings.folder),
        .inputs = g_build_filename(settings.folder, STELE_WORKER_INPUTS, NULL),
        .outputs = g_build_filename(settings.folder, STELE_WORKER_OUTPUTS, NULL),
        .channel = -1,
        .heard = g_string_new(NULL),
    };
    g_autofree char *temporary = g_build_filename(settings.folder, STELE_WORKER_TEMPORARY, NULL);
    if (make_folders(process, temporary, err)) return err->status;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return stele_fail(err, STELE_ERR_IO, NULL, "%s", g_strerror(errno));
    process->channel = ends[0];
    struct timeval patience = {.tv_sec = SENDING_SECONDS};
    setsockopt(process->channel, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    stele_status status = start_program(process, &settings, temporary, ends[1], err);
    close(ends[1]);
    return status;
}

void stele_process_send(stele_process *process, const json_t *message)
{
    g_autofree char *text = json_dumps(message, JSON_COMPACT);
    for (const char *rest = text; rest && *rest && !process->is_unheard;) {
        ssize_t sent = send(process->channel, rest, strlen(rest), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) process->is_unheard = true;
        rest += MAX(sent, 0);
    }
}

json_t *stele_process_hear(stele_process *process, int milliseconds)
{
    GString *heard = process->heard;
    const char *end = NULL;
    while (!process->is_unheard && !(end = memchr(heard->str, '\n', heard->len))) {
        if (poll(&(struct pollfd){process->channel, POLLIN, 0}, 1, milliseconds) <= 0) return NULL;
        char bytes[4096];
        ssize_t size = read(process->channel, bytes, sizeof bytes);
        process->is_unheard = size <= 0 || heard->len > MAX_MESSAGE;
        g_string_append_len(heard, bytes, MAX(size, 0));
    }
    if (process->is_unheard) return NULL;
    json_t *message = json_loadb(heard->str, (size_t)(end - heard->str), 0, NULL);
    g_string_erase(heard, 0, end + 1 - heard->str);
    process->is_unheard = !message;
    return message;
}

int64_t stele_process_memory(const stele_process *process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process->id), *text = NULL;
    const char *line =
        g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, "RssAnon:") : NULL;
    return line ? strtoll(line + strlen("RssAnon:"), NULL, 10) * 1024 : 0;
}

int stele_process_end(stele_process *process)
{
    if (!process->folder) return 0;
    int status = 0;
    if (process->id) {
        kill(process->id, SIGKILL);
        while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
            continue;
        if (WIFSIGNALED(status))
            stele_log("worker %d ended: %s", process->id, g_strsignal(WTERMSIG(status)));
        else
            stele_log("worker %d ended: exit status %d", process->id, WEXITSTATUS(status));
    }
    if (process->channel >= 0) close(process->channel);
    g_string_free(process->heard, TRUE);
    g_free(process->inputs);
    g_free(process->outputs);
    stele_path_remove(process->folder);
    *process = (stele_process){0};
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}
