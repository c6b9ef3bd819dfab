#include "server/cli/amounts.h"

#include "tests/support/tests.h"

static const struct {
    const char *text;
    stele_measure measure;
    int64_t want; /* -1 for a refusal. */
} cases[] = {
    {"12", STELE_COUNT, 12},
    {"1.5", STELE_COUNT, -1},
    {"-1", STELE_COUNT, -1},
    {"12k", STELE_COUNT, -1},
    {"1.5G", STELE_BYTES, 3L << 29},
    {"512Mi", STELE_BYTES, 1L << 29},
    {"2 kb", STELE_BYTES, 2048},
    {"512", STELE_BYTES, -1},
    {"0", STELE_BYTES, 0},
    {"90s", STELE_TIME, 90000000},
    {"2 days", STELE_TIME, 172800000000},
    {"30", STELE_TIME, -1},
    {"1M", STELE_TIME, -1},
    {"1e30d", STELE_TIME, -1},
    {"nan", STELE_TIME, -1},
    {"1\xff", STELE_TIME, -1},
};

START_TEST(amounts_need_their_units)
{
    int64_t amount = -1;
    stele_error err;
    stele_status status =
        stele_amount_read(&amount, cases[_i].text, cases[_i].measure, 0, 0, "flag", &err);
    ck_assert_int_eq(status, cases[_i].want < 0 ? STELE_ERR_OPTION : STELE_OK);
    ck_assert_int_eq(amount, cases[_i].want);
}
END_TEST

TESTS(amounts)
{
    tcase_add_loop_test(tests, amounts_need_their_units, 0, COUNT(cases));
}
