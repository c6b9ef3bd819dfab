#include "server/cli/csv.h"

#include "tests/support/tests.h"

START_TEST(a_written_cell_reads_back_and_is_never_a_formula)
{
    static const char *const pieces[] = {"=", "-",  "+", "@", "\"",    ",",
                                         ";", "\n", " ", "1", "\u03A3"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) cell = g_string_new(NULL);
        for (int count = g_rand_int_range(random, 0, 5); count > 0; count--)
            g_string_append(cell, pieces[g_rand_int_range(random, 0, COUNT(pieces))]);
        g_autoptr(GString) table = g_string_new(NULL);
        stele_csv_add(table, (const char *[]){cell->str, "end", NULL});
        g_autoptr(GPtrArray) rows = NULL;
        ck_assert(!stele_csv_parse(&rows, table->str, ',', "table", &(stele_error){0}));
        char **cells = rows->pdata[0];
        ck_assert_str_eq(cells[0] + (*cells[0] == '\''), cell->str);
        ck_assert_str_eq(cells[1], "end");
        ck_assert(!g_regex_match_simple("^ *([=@]|[-+](?!1+$))", cells[0], 0, 0));
    }
}
END_TEST

TESTS(csv)
{
    tcase_add_test(tests, a_written_cell_reads_back_and_is_never_a_formula);
}
