#include "tests/queue/fleet.h"

#include <check.h>
#include <curl/curl.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/service/client.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"

static void die_with_test(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool try_to_start(machine *each)
{
    setenv("STELE_DATABASE", each->database ? each->database : "", 1);
    setenv("STELE_STORE", each->store ? each->store : "", 1);
    const char *const *words = LIST(built_path("stele"), "serve", "--listen=127.0.0.1:0", "--data",
                                    each->data, "--lease=2s", "--min-free=0");
    int output = -1, log = open(each->log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    ck_assert(g_spawn_async_with_pipes_and_fds(NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                                               die_with_test, NULL, -1, -1, log, NULL, NULL, 0,
                                               &each->id, NULL, &output, NULL, NULL));
    char line[128] = "";
    if (read(output, line, sizeof line - 1) > 0)
        each->port = (int)strtol(strrchr(line, ':') + 1, NULL, 10);
    else
        waitpid(each->id, NULL, 0);
    close(output);
    close(log);
    return each->port;
}

void machine_start(machine *each, bool is_new)
{
    static int machines;
    if (is_new) {
        each->data = scratch_path(format("machine-%d", machines++));
        each->log = format("%s.log", each->data);
    }
    /* A store that has just restarted may not be ready, and the daemon then says so and exits. */
    while (!try_to_start(each))
        ck_assert_msg(each->store, "no daemon; see %s", each->log);
}

void machine_stop(machine *each, int signal)
{
    int status = 0;
    kill(each->id, signal);
    ck_assert_int_eq(waitpid(each->id, &status, 0), each->id);
    each->port = 0;
    g_autofree char *log = NULL;
    ck_assert(g_file_get_contents(each->log, &log, NULL, NULL));
    bool ended_as_told = signal == SIGKILL ? WTERMSIG(status) == SIGKILL : status == 0;
    ck_assert_msg(ended_as_told && !strstr(log, "Sanitizer") && !strstr(log, "runtime error"),
                  "status %d; see %s", status, each->log);
}

int machine_worker(const machine *each)
{
    g_autofree char *log = NULL, *status = NULL;
    ck_assert(g_file_get_contents(each->log, &log, NULL, NULL));
    const char *ready = g_strrstr(log, " is ready");
    const char *line = ready ? g_strrstr_len(log, ready - log, "worker ") : NULL;
    int id = line ? (int)strtol(line + strlen("worker "), NULL, 10) : 0;
    g_autofree char *path = g_strdup_printf("/proc/%d/status", id);
    g_autofree char *parent = g_strdup_printf("PPid:\t%d\n", each->id);
    return g_file_get_contents(path, &status, NULL, NULL) && strstr(status, parent) ? id : 0;
}

static size_t append(char *bytes, size_t size, size_t count, void *body)
{
    g_byte_array_append(body, (guint8 *)bytes, (guint)(size * count));
    return size * count;
}

long machine_ask(const machine *each, const char *method, const char *path, const char *key,
                 const char *const *form, GBytes **body)
{
    *body = NULL;
    int port = each->port;
    if (!port) return 0;
    CURL *curl = curl_easy_init();
    curl_mime *parts = form ? curl_mime_init(curl) : NULL;
    for (; form && *form; form++)
        add_part(parts, *form);
    struct curl_slist *headers =
        key ? curl_slist_append(NULL, format("Idempotency-Key: %s", key)) : NULL;
    GByteArray *received = g_byte_array_new();
    g_autofree char *url = g_strdup_printf("http://127.0.0.1:%d%s", port, path);
    if (parts) curl_easy_setopt(curl, CURLOPT_MIMEPOST, parts);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, received);
    long status = 0;
    if (!curl_easy_perform(curl)) curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    curl_mime_free(parts);
    curl_slist_free_all(headers);
    *body = g_byte_array_free_to_bytes(received);
    return status;
}
