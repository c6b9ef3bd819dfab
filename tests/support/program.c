#include "tests/support/program.h"

#include <check.h>
#include <glib.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/support/scratch.h"

const char *built_path(const char *name)
{
    const char *tests = keep(g_file_read_link("/proc/self/exe", NULL));
    return keep(g_build_filename(keep(g_path_get_dirname(tests)), name, NULL));
}

program_result run_program(const char *const *argv)
{
    char *out = NULL, *err = NULL;
    int ending = 0;
    ck_assert_msg(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                               &err, &ending, NULL),
                  "cannot run %s", argv[0]);
    ck_assert_msg(!strstr(err, "Sanitizer") && !strstr(err, "runtime error:"), "%.3000s", err);
    return (program_result){
        .status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending),
        .out = keep(out),
        .err = keep(err),
    };
}
