/* `stele worker`, which only the daemon runs. */
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "server/cli/commands.h"
#include "server/worker/worker.h"

/* A broken driver can hang for ever, and the daemon is waiting. */
enum { COUNTING_SECONDS = 60 };

static stele_status count_gpus(void)
{
    char reason[STELE_REASON_SIZE] = "";
    alarm(COUNTING_SECONDS);
    int count = stele_cuda_count(reason);
    printf("%d %s", count, reason);
    return STELE_OK;
}

static const char *role = "", *folder;

static const stele_flag_rule rules[] = {
    {"role", .plain = true, .text = &role},
    {"folder", .plain = true, .text = &folder},
    {0},
};

static stele_status run(const GArray *, stele_error *err)
{
    guint64 gpu = 0;
    if (g_str_equal(role, "count-gpus")) return count_gpus();
    if (folder && g_str_equal(role, "cpu")) return stele_worker_serve(-1, folder, err);
    if (folder && g_ascii_string_to_unsigned(role, 10, 0, G_MAXINT, &gpu, NULL))
        return stele_worker_serve((int)gpu, folder, err);
    return stele_fail(err, STELE_ERR_OPTION, NULL, "`stele serve` starts its own workers");
}

const stele_command stele_worker_command = {
    .name = "worker",
    .usage = "count-gpus | cpu FOLDER | GPU FOLDER",
    .about = "Only `stele serve` runs this.",
    .rules = rules,
    .run = run,
};
