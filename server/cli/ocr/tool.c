#include "server/cli/ocr/tool.h"

#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TAIL_SIZE = 1024, MILLISECONDS_BETWEEN_LOOKS = 100 };

stele_status stele_tools_check(stele_error *err)
{
    static const char *const tools[] = {"lstmtraining", "unicharset_extractor",
                                        "combine_lang_model", "combine_tessdata"};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_autofree char *path = g_find_program_in_path(tools[i]);
        if (!path)
            return stele_fail(
                err, STELE_ERR_MODEL, NULL,
                "Tesseract's %s is not on the PATH; install the package tesseract-ocr", tools[i]);
    }
    return STELE_OK;
}

/* In the child, before it becomes the tool. */
static void prepare_child(void *)
{
    dup2(STDERR_FILENO, STDOUT_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* The trainer says "At iteration LEARNT_FROM/DONE/TRIED". */
static int iterations_in(const char *output)
{
    const char *said = g_strrstr(output, "At iteration "), *done = said ? strchr(said, '/') : NULL;
    return done ? (int)strtol(done + 1, NULL, 10) : 0;
}

/* Keeps the end of the output in `tail`, until there is no more. */
static stele_status follow(GString *tail, int output, stele_progress progress,
                           const stele_watch *watch, stele_error *err)
{
    for (int before = progress.done;;) {
        char bytes[TAIL_SIZE];
        bool ready = poll(&(struct pollfd){output, POLLIN, 0}, 1, MILLISECONDS_BETWEEN_LOOKS) > 0;
        ssize_t count = ready ? read(output, bytes, sizeof bytes) : 0;
        g_string_append_len(tail, bytes, MAX(count, 0));
        if (tail->len > TAIL_SIZE) g_string_erase(tail, 0, (gssize)tail->len - TAIL_SIZE);
        progress.done = MAX(progress.done, before + iterations_in(tail->str));
        /* Last, since Ctrl-C reaches the tool too, and its death is then no failure. */
        if (stele_watch_tell(watch, progress, err)) return err->status;
        if (ready && count <= 0) return STELE_OK;
    }
}

static stele_status explain(const char *tool, const GError *ending, char *output, stele_error *err)
{
    if (strstr(output, "is an integer"))
        return stele_fail(err, STELE_ERR_INPUT, "from",
                          "from is an integer model, as Debian's are, and those cannot be trained; "
                          "give a float one, such as tessdata_best's");
    const char *last = strrchr(g_strchomp(output), '\n');
    g_autofree char *words = g_utf8_make_valid(last ? last + 1 : output, -1);
    return stele_fail(err, STELE_ERR_MODEL, NULL, "%s failed (%s): %s", tool, ending->message,
                      words);
}

stele_status stele_tool_run(const char *const *words, const char *folder, stele_progress progress,
                            const stele_watch *watch, stele_error *err)
{
    /* It would take four threads whatever the machine, and they spend their time waiting. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "OMP_THREAD_LIMIT", "1", true);
    g_autoptr(GError) failure = NULL;
    GPid child = 0;
    int output = -1, ending = 0;
    if (!g_spawn_async_with_pipes(folder, (char **)words, environment,
                                  G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child,
                                  NULL, &child, NULL, NULL, &output, &failure))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "%s", failure->message);
    g_autoptr(GString) tail = g_string_new(NULL);
    stele_status status = follow(tail, output, progress, watch, err);
    if (status) kill(child, SIGKILL);
    close(output);
    waitpid(child, &ending, 0);
    if (status || g_spawn_check_wait_status(ending, &failure)) return status;
    return explain(words[0], failure, tail->str, err);
}
