/* build/fault-run SEED KILLS DAEMONS: the fault run of tests/queue/faults.h, at any length. */
#include <check.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/queue/faults.h"
#include "tests/queue/servers.h"

static fault_plan plan = {.deletes = true};

START_TEST(kills_lose_no_job)
{
    if (plan.daemons > 1) start_servers();
    fault_tally tally = run_faults(plan);
    if (plan.daemons > 1) stop_servers();
    printf(
        "%d daemons and %d workers killed; %d requests sent again.\n"
        "%d jobs accepted, each with one right result; %d ran more than once, %d were deleted.\n",
        tally.daemon_kills, tally.worker_kills, tally.failed_requests, tally.jobs,
        tally.retried_jobs, tally.deleted_jobs);
}
END_TEST

int main(int argc, char **argv)
{
    guint64 kills = 0, daemons = 0;
    if (argc != 4 || !g_ascii_string_to_unsigned(argv[1], 10, 0, G_MAXINT, &plan.seed, NULL) ||
        !g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXINT, &kills, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, 1, 3, &daemons, NULL)) {
        fputs("Usage: fault-run SEED KILLS DAEMONS\n"
              "One daemon runs on SQLite; two or three on PostgreSQL and S3.\n",
              stderr);
        return 2;
    }
    plan.kills = (int)kills;
    plan.daemons = (int)daemons;

    Suite *suite = suite_create("faults");
    TCase *tests = tcase_create("faults");
    tcase_set_timeout(tests, 0);
    tcase_add_test(tests, kills_lose_no_job);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
