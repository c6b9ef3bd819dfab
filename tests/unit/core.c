/* The checks that every back end must pass, on the CPU. */
#include "engine/mesa/selfcheck.h"
#include "engine/nn/selfcheck.h"
#include "tests/core/checks.h"
#include "tests/support/tests.h"

START_TEST(cpu_passes_core_check)
{
    const core_check *check = core_checks;
    int seed = _i;
    for (; seed >= check->seeds; check++)
        seed -= check->seeds;
    stele_backend *backend = must_open(false);
    verdict result = check->run(backend, seed);
    stele_backend_close(backend);
    ck_assert_msg(result.passed, "%s, seed %d: %s", check->name, seed, result.figures);
}
END_TEST

START_TEST(cpu_passes_its_own_selfcheck)
{
    stele_backend *backend = must_open(false);
    stele_error err = {0};
    ck_assert_msg(!stele_selfcheck(backend, backend, &err), "%s", err.detail);
    ck_assert_msg(!stele_training_selfcheck(backend, backend, &err), "%s", err.detail);
    stele_backend_close(backend);
}
END_TEST

TESTS(core)
{
    int rows = 0;
    for (const core_check *check = core_checks; check->name; check++)
        rows += check->seeds;
    tcase_add_loop_test(tests, cpu_passes_core_check, 0, rows);
    tcase_add_test(tests, cpu_passes_its_own_selfcheck);
}
