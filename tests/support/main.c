/* Runs every registered test, each in a process of its own. */
#include <stdlib.h>

#include "tests/support/tests.h"

/* Only a guard against hangs: no test measures time. */
enum { TIMEOUT_SECONDS = 600 };

static Suite *suite;

void tests_register(const char *name, const char *file, void (*fill)(TCase *))
{
    if (!suite) suite = suite_create("stele");
    TCase *tests = tcase_create(name);
    tcase_set_tags(tests, file);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    fill(tests);
    suite_add_tcase(suite, tests);
}

int main(void)
{
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), run = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
