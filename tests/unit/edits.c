/* The edit distance, and the text scores that follow from it. */
#include "engine/metrics/edits.h"

#include <glib.h>

#include "tests/support/tests.h"

static const struct {
    const char *first, *second;
    int distance;
} texts[] = {
    {"kitten", "sitting", 3},
    {"HELLO", "HELLO ABCDEF", 6},
    {"", "ΑΒ", 2},
    {"ϲοφόϲ", "σοφός", 0},
    {"ἄνθρωπος", "α\u0313\u0301νθρωπος", 0},
    {"Iulius, f.", "IVLIVS\nF", 0},
};

START_TEST(edits_count_folded_letters)
{
    ck_assert_int_eq(stele_edit_distance(texts[_i].first, texts[_i].second), texts[_i].distance);
    ck_assert_int_eq(stele_edit_distance(texts[_i].second, texts[_i].first), texts[_i].distance);
}
END_TEST

START_TEST(edits_obey_the_triangle_inequality)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 300; trial++) {
        char words[3][8] = {0};
        for (int w = 0; w < 3; w++)
            for (int i = g_rand_int_range(random, 0, 8); i-- > 0;)
                words[w][i] = (char)g_rand_int_range(random, 'A', 'D');
        int direct = stele_edit_distance(words[0], words[2]);
        ck_assert_int_le(direct, stele_edit_distance(words[0], words[1]) +
                                     stele_edit_distance(words[1], words[2]));
        ck_assert_int_eq(direct == 0, g_str_equal(words[0], words[2]));
    }
}
END_TEST

START_TEST(text_scores_follow_the_papers_equations)
{
    const double rows[][3] = {{0, 1, 1}, {6, 0.94, 0.542}, {101, 0, 0.332}};
    stele_scores scores;
    stele_scores_set_edits(&scores, (int)rows[_i][0]);
    ck_assert_double_eq_tol(scores.values[STELE_TRS], rows[_i][1], 1e-9);
    ck_assert_double_eq_tol(scores.values[STELE_LLS], rows[_i][2], 1e-3);
}
END_TEST

TESTS(edits)
{
    tcase_add_loop_test(tests, edits_count_folded_letters, 0, COUNT(texts));
    tcase_add_test(tests, edits_obey_the_triangle_inequality);
    tcase_add_loop_test(tests, text_scores_follow_the_papers_equations, 0, 3);
}
