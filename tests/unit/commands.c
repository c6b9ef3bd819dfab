/* What all commands share: flags, help and the exit status. */
#include <glib.h>
#include <string.h>

#include "engine/version.h"
#include "server/flags.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static const struct {
    const char *line, *read;
} lines[] = {
    {"a --max-seconds 2 -o b", "=a;max_seconds=2;output=b;"},
    {"--note=a=b --seed -1 --rights=", "note=a=b;seed=-1;rights=;"},
    {"--strict a --strict=false", "strict=true;=a;strict=false;"},
    {"- -- --seed --", "=-;=--seed;=--;"},
    {"--mask --seed 1", "--mask needs a value"},
    {"-o", "-o needs a value"},
    {"-mask a", "unknown flag '-mask'"},
};

START_TEST(flags_are_read_in_each_spelling)
{
    g_auto(GStrv) words = g_strsplit(lines[_i].line, " ", -1);
    g_autoptr(GString) read = g_string_new(NULL);
    stele_flags flags = {.words = words};
    stele_flag flag;
    stele_error err = {0};
    while (stele_flags_remain(&flags) && !stele_flags_next(&flags, &flag, &err))
        g_string_append_printf(read, "%s=%s;", flag.name, flag.value);
    ck_assert_str_eq(g_string_append(read, err.detail)->str, lines[_i].read);
}
END_TEST

static const struct {
    const char *words[4];
    int status;
    const char *says;
} runs[] = {
    {{NULL}, 2, "Usage"},
    {{"--help"}, 0, "serve"},
    {{"--version"}, 0, STELE_VERSION},
    {{"mend"}, 2, "unknown command 'mend'"},
    {{"serve", "--help"}, 0, "STELE_LISTEN"},
    {{"train", "ocr", "--help"}, 0, "--held-back"},
    {{"serve", "--port", "80"}, 2, "unknown flag '--port'"},
    {{"serve", "--data="}, 2, "data needs a value"},
    {{"read", "a", "--jsno"}, 2, "did you mean '--json'?"},
    {{"read", "a", "b"}, 2, "unexpected 'b'"},
    {{"train", "--resume=no"}, 2, "true or false"},
    {{"damage", "absent"}, 2, "output is missing; usage: stele damage"},
    {{"compare", "absent", "--output=o", "--priority=1"}, 2, "priority needs --server"},
    {{"align", "a", "--bag=b"}, 2, "unknown flag '--bag'"},
    {{"serve", "--listen", "8080"}, 2, "ADDRESS:PORT"},
    {{"serve", "--workers", "0"}, 2, "from 1"},
    {{"serve", "--data", "/dev/null/data"}, 1, "cannot make"},
};

START_TEST(the_exit_status_says_whose_fault_it_was)
{
    const char *const *words = runs[_i].words;
    program_result result = RUN_STELE(words[0], words[1], words[2], words[3]);
    ck_assert_int_eq(result.status, runs[_i].status);
    const char *said = result.status ? result.err : result.out;
    ck_assert_msg(strstr(said, runs[_i].says), "%s", said);
}
END_TEST

START_TEST(every_flag_of_every_command_has_its_help)
{
    g_auto(GStrv) listed = g_strsplit(RUN_STELE("--help").out, "\n  ", -1);
    ck_assert_uint_gt(g_strv_length(listed), 10);
    for (char **line = listed + 1; *line; line++) {
        g_auto(GStrv) name = g_strsplit(*line, " ", 3);
        program_result help = RUN_STELE(name[0], name[1], "--help");
        ck_assert_msg(!help.status && !strstr(help.out, "(null)"), "%s", help.out);
    }
}
END_TEST

START_TEST(a_key_that_cannot_be_printed_is_a_failure)
{
    const char *script = "\"$0\" keys create --data \"$1\" 1<\"$2\"";
    program_result result =
        run_program((const char *[]){"sh", "-c", script, built_path("stele"), scratch_path("data"),
                                     scratch_write("read-only", "", 0), NULL});
    ck_assert_msg(result.status == 1 && strstr(result.err, "standard output"), "%s", result.err);
}
END_TEST

TESTS(commands)
{
    tcase_add_test(tests, every_flag_of_every_command_has_its_help);
    tcase_add_test(tests, a_key_that_cannot_be_printed_is_a_failure);
    tcase_add_loop_test(tests, flags_are_read_in_each_spelling, 0, COUNT(lines));
    tcase_add_loop_test(tests, the_exit_status_says_whose_fault_it_was, 0, COUNT(runs));
}
