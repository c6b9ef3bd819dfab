#include "tests/service/process.h"

#include <check.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/program.h"
#include "tests/support/scratch.h"

static void die_with_test(void *)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int process_start(daemon_process *process, const char *const *flags)
{
    const char *words[16] = {built_path("stele"), "serve"};
    memcpy(words + 2, flags, g_strv_length((char **)flags) * sizeof *flags);
    int output = -1, log = open(process->log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    ck_assert(g_spawn_async_with_pipes_and_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                               die_with_test, NULL, -1, -1, log, NULL, NULL, 0,
                                               &process->id, NULL, &output, NULL, NULL));
    char greeting[256] = "";
    bool listens = read(output, greeting, sizeof greeting - 1) > 0;
    close(output);
    close(log);
    process->greeting = keep(g_strdup(greeting));
    if (listens) return (int)strtol(strrchr(greeting, ':') + 1, NULL, 10);
    waitpid(process->id, NULL, 0);
    return 0;
}

void process_stop(daemon_process *process, int signal)
{
    int status = 0;
    ck_assert_int_gt(process->id, 0);
    kill(process->id, signal);
    ck_assert_int_eq(waitpid(process->id, &status, 0), process->id);
    process->id = 0;
    g_autofree char *log = NULL;
    ck_assert(g_file_get_contents(process->log, &log, NULL, NULL));
    bool ended_as_told = signal == SIGKILL ? WTERMSIG(status) == SIGKILL : status == 0;
    ck_assert_msg(ended_as_told && !strstr(log, "Sanitizer") && !strstr(log, "runtime error"),
                  "status %d; %s has: %.2000s", status, process->log, log);
}

int process_latest_worker(const daemon_process *process)
{
    g_autofree char *log = NULL;
    ck_assert(g_file_get_contents(process->log, &log, NULL, NULL));
    const char *ready = g_strrstr(log, " is ready");
    const char *line = ready ? g_strrstr_len(log, ready - log, "worker ") : NULL;
    return line ? (int)strtol(line + strlen("worker "), NULL, 10) : 0;
}
