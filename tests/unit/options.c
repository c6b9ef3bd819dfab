#include "engine/options.h"

#include <string.h>

#include "tests/support/tests.h"

/* `kept` is the value as it reads back, or NULL where it is refused. */
static const struct {
    const char *name, *text, *kept;
} values[] = {
    {"method", "mesa-paper", "mesa-paper"},
    {"method", " MESA\r\n", "mesa"},
    {"method", "patches", NULL},
    {"method", "", NULL},
    {"format", "jpeg", NULL},
    {"iterations", "0", "0"},
    {"iterations", "100.0", "100"},
    {"iterations", "-1", NULL},
    {"iterations", "1.5", NULL},
    {"iterations", "12 steps", NULL},
    {"iterations", "1e99", NULL},
    {"seed", "2147483647", "2147483647"},
    {"seed", "2147483648", NULL},
    {"tolerance", "1e-4", "0.0001"},
    {"tolerance", "0.30000000000000004", "0.30000000000000004"},
    {"tolerance", "0,5", NULL},
    {"tolerance", "nan", NULL},
    {"max_seconds", "0", NULL},
    {"strict", "on", "true"},
    {"strict", "0", "false"},
    {"strict", "perhaps", NULL},
    {"layer_weights", "equal", "equal"},
    {"layer_weights", "1,0.5,0,0,2", "1,0.5,0,0,2"},
    {"layer_weights", "[1, 2, 3, 4, 5]", "1,2,3,4,5"},
    {"layer_weights", "1 2 3 4 5", "1,2,3,4,5"},
    {"layer_weights", "1,2,3,4", NULL},
    {"layer_weights", "1,2,3,4,5,6", NULL},
    {"layer_weights", "1,2,3,4.5.6", NULL},
    {"layer_weights", "0,0,0,0,0", NULL},
    {"layer_weights", "1,1,1,1,-1", NULL},
    {"layer_weights", "1,1,1,1,inf", NULL},
    {"layer_weights", "1,1,1,1,nan", NULL},
    {"language", "chi_sim", "chi_sim"},
    {"language", "grc+lat", NULL},
    {"language", "script/Greek", NULL},
    {"language", "a_name_of_thirty_two_characters_", NULL},
    {"language", "../lat", NULL},
    {"note", " στήλη \"7\"\n", " στήλη \"7\"\n"},
    {"note", "caf\xe9", NULL},
};

START_TEST(values_are_kept_or_refused_by_name)
{
    stele_options options;
    stele_error err = {0};
    char before[STELE_OPTION_TEXT_SIZE], after[STELE_OPTION_TEXT_SIZE];
    const stele_option *option = stele_option_find(values[_i].name);
    stele_options_init(&options);
    stele_options_get(&options, option, before);

    stele_status status = stele_options_set(&options, values[_i].name, values[_i].text, &err);
    stele_options_get(&options, option, after);
    ck_assert_int_eq(status, values[_i].kept ? STELE_OK : STELE_ERR_OPTION);
    ck_assert_str_eq(after, values[_i].kept ? values[_i].kept : before);
    ck_assert_str_eq(err.input, values[_i].kept ? "" : values[_i].name);
}
END_TEST

START_TEST(defaults_are_the_tables)
{
    stele_options options;
    stele_options_init(&options);
    for (const stele_option *option = stele_option_table; option->name; option++) {
        char text[STELE_OPTION_TEXT_SIZE];
        ck_assert_int_eq(stele_options_get(&options, option, text), option->initial != NULL);
        ck_assert_str_eq(text, option->initial ? option->initial : "");
    }
}
END_TEST

START_TEST(long_text_is_refused_rather_than_cut)
{
    stele_options options;
    stele_error err = {0};
    char text[STELE_OPTION_TEXT_SIZE + 1] = "";
    memset(text, 'a', STELE_OPTION_TEXT_SIZE);
    ck_assert_int_eq(stele_options_set(&options, "note", text, &err), STELE_ERR_OPTION);
    ck_assert_int_eq(stele_options_set(&options, "note", text + 1, &err), STELE_OK);
}
END_TEST

static const struct {
    const char *name, *detail;
} names[] = {
    {"iteratons", "unknown option 'iteratons'; did you mean 'iterations'?"},
    {"maks", "unknown option 'maks'; did you mean 'mask'?"},
    {"exemplars", "unknown option 'exemplars'; did you mean 'exemplar'?"},
    {"Method", "unknown option 'Method'; did you mean 'method'?"},
    {"height", "unknown option 'height'; did you mean 'letter_height'?"},
    {"colour", "unknown option 'colour'"},
    {"mask", "mask is a file, not an option"},
};

START_TEST(unknown_names_suggest_the_nearest)
{
    stele_options options;
    stele_error err = {0};
    ck_assert_int_eq(stele_options_set(&options, names[_i].name, "1", &err), STELE_ERR_OPTION);
    ck_assert_str_eq(err.detail, names[_i].detail);
}
END_TEST

TESTS(options)
{
    tcase_add_loop_test(tests, values_are_kept_or_refused_by_name, 0, COUNT(values));
    tcase_add_test(tests, defaults_are_the_tables);
    tcase_add_test(tests, long_text_is_refused_rather_than_cut);
    tcase_add_loop_test(tests, unknown_names_suggest_the_nearest, 0, COUNT(names));
}
