/* Training Tesseract: the lines that it is given, and the real command. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/ocr/evaluation.h"
#include "engine/ocr/synthesis.h"
#include "engine/text/ocr.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/slab.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

#define TRAIN(...) RUN_STELE("train", "ocr", __VA_ARGS__)
#define SLAB "slab.png", "--transcription=reading.txt", "--letters=boxes.json", "--letter-height=32"

static void make_slab(void)
{
    slab_chipped();
    slab_reading("F[RAT]RI");
    slab_boxes();
    use_empty_models();
    ck_assert_int_eq(chdir(scratch_path("")), 0);
}

static const char *ocr_folder(void)
{
    return keep(g_path_get_dirname(keep(stele_ocr_trained_path("any"))));
}

static GArray *take_slab(const char *word)
{
    stele_request request = {.image = {.path = "slab.png"},
                             .transcription = {.path = slab_reading(word)},
                             .letters = {.path = "boxes.json"}};
    stele_options_init(&request.options);
    GArray *specimens = stele_specimens_new();
    stele_specimen specimen;
    stele_error err = {0};
    ck_assert_msg(!stele_specimen_take(&specimen, &request, NULL, &err), "%s", err.detail);
    return g_array_append_val(specimens, specimen);
}

/* With a bar between them, and a dot for an end of a line. */
static const char *phrases_of(const GArray *specimens)
{
    GString *text = g_string_new(NULL);
    const GArray *phrases = g_array_index(specimens, stele_specimen, 0).phrases;
    for (unsigned i = 0; i < phrases->len; i++) {
        const stele_phrase *phrase = &g_array_index(phrases, stele_phrase, i);
        g_string_append(text, phrase->opens ? "|." : "|");
        for (int j = 0; j < phrase->count; j++)
            g_string_append_unichar(text, phrase->letters[j].letter);
        g_string_append(text, phrase->closes ? "." : "");
    }
    return keep(g_string_free(text, false));
}

START_TEST(phrases_break_at_lost_and_unclear_letters)
{
    g_autoptr(GArray) specimens = take_slab("F[RAT]ṚI");
    ck_assert_str_eq(phrases_of(specimens),
                     "|.DISMANIHELVIAE.|.VALENTIF|IET.|.SORORIMONIMENTO.|.HEREDFIDELESDAT.");
}
END_TEST

START_TEST(lines_repeat_with_the_seed_and_are_like_those_that_jobs_read)
{
    g_autoptr(GArray) specimens = take_slab("F[RAT]RI");
    const char *all = keep(stele_specimens_text(&g_array_index(specimens, stele_specimen, 0), 1));
    stele_line_maker one, same;
    stele_line_maker_start(&one, specimens, 7);
    stele_line_maker_start(&same, specimens, 7);
    int real = 0, lines = 60;
    for (int i = 0; i < lines; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autoptr(GString) again = g_string_new(NULL);
        stele_plane line = stele_line_maker_next(&one, text),
                    copy = stele_line_maker_next(&same, again);
        ck_assert(g_string_equal(text, again) && line.width == copy.width);
        ck_assert_mem_eq(line.values, copy.values, stele_plane_area(&line) * sizeof(float));
        ck_assert(text->len >= STELE_PHRASE_SHORTEST &&
                  strspn(text->str, one.alphabet) == text->len);
        ck_assert(line.height >= 44 && line.height <= 45 && line.width > 5 * (int)text->len);
        double sum = 0;
        for (size_t j = 0; j < stele_plane_area(&line); j++)
            sum += line.values[j];
        ck_assert_double_eq_tol(sum / (double)stele_plane_area(&line), 0.8, 0.03);
        real += strstr(all, text->str) != NULL;
        stele_plane_release(&line);
        stele_plane_release(&copy);
    }
    ck_assert(real > lines / 4 && real < 3 * lines / 4);
    stele_line_maker_release(&one);
    stele_line_maker_release(&same);
}
END_TEST

START_TEST(evaluation_counts_the_edits_to_the_right_letters)
{
    g_autoptr(GArray) specimens = take_slab("F[RAT]RI");
    int right = 0, wrong = 0, letters = g_array_index(specimens, stele_specimen, 0).letters;
    stele_error err = {0};
    ck_assert(!stele_ocr_count_edits(&right, specimens, NULL, NULL, &err));
    ck_assert(!stele_ocr_count_edits(&wrong, specimens, "grc", NULL, &err));
    ck_assert_int_lt(right, letters / 3);
    ck_assert_int_gt(wrong, right);
}
END_TEST

START_TEST(a_fifth_is_held_back_and_no_transcription_is_on_both_sides)
{
    g_autoptr(GArray) taught = stele_specimens_new();
    g_autoptr(GArray) held = stele_specimens_new();
    for (int i = 0; i < 2 * _i; i++)
        g_array_append_val(taught, ((stele_specimen){.reading = {(char)('a' + i % _i)}}));
    stele_ocr_hold_back(held, taught, (uint64_t)_i);
    ck_assert_uint_eq(held->len, _i == 1 ? 0 : 2 * MAX(_i / 5, 1));
    ck_assert_uint_eq(held->len + taught->len, 2 * (size_t)_i);
    for (unsigned i = 0; i < held->len; i++)
        for (unsigned j = 0; j < taught->len; j++)
            ck_assert_str_ne(g_array_index(held, stele_specimen, i).reading,
                             g_array_index(taught, stele_specimen, j).reading);
}
END_TEST

static void assert_refused(program_result result, int status, const char *cause)
{
    ck_assert_msg(result.status == status && strstr(result.err, cause), "%s", result.err);
    ck_assert_int_eq(count_files(ocr_folder()), 0);
}

START_TEST(bad_requests_are_refused_and_leave_nothing)
{
    assert_refused(TRAIN(SLAB), 2, "usage");
    assert_refused(TRAIN(SLAB, "--model=lat"), 2, "exists already");
    assert_refused(TRAIN(SLAB, "--model=../up"), 2, "model");
    assert_refused(TRAIN("slab.png", "--model=m"), 2, "slab: transcription is missing");
    assert_refused(TRAIN(SLAB, "--model=m", "--from=reading.txt"), 2, "not a .traineddata");
    assert_refused(TRAIN("absent", "--model=m"), 2, "no file or folder 'absent'");
    assert_refused(TRAIN(SLAB, "--model=m", "--held-back=slab.png", "--iterations=1"), 2,
                   "none to learn from");
    setenv("PATH", "/nowhere", 1);
    assert_refused(TRAIN(SLAB, "--model=m"), 1, "package tesseract-ocr");
}
END_TEST

START_TEST(a_signal_ends_the_trainer_and_installs_nothing)
{
    const char *words[] = {built_path("stele"), "train", "ocr", SLAB, "--model=m",
                           "--iterations=1200", NULL};
    GPid child = 0;
    ck_assert(g_spawn_async(NULL, (char **)words, NULL,
                            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                            &child, NULL));
    const char *folder = ocr_folder();
    while (count_files(folder) == 0)
        g_usleep(2000);
    kill(child, SIGTERM);
    int ending = 0;
    waitpid(child, &ending, 0);
    ck_assert(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGTERM);
    ck_assert_int_eq(count_files(folder), 0);
}
END_TEST

TESTS(train_ocr)
{
    tcase_add_checked_fixture(tests, make_slab, NULL);
    tcase_add_test(tests, phrases_break_at_lost_and_unclear_letters);
    tcase_add_test(tests, lines_repeat_with_the_seed_and_are_like_those_that_jobs_read);
    tcase_add_test(tests, evaluation_counts_the_edits_to_the_right_letters);
    tcase_add_test(tests, bad_requests_are_refused_and_leave_nothing);
    tcase_add_test(tests, a_signal_ends_the_trainer_and_installs_nothing);
}

TESTS(ocr_hold_back)
{
    tcase_add_loop_test(tests, a_fifth_is_held_back_and_no_transcription_is_on_both_sides, 1, 12);
}
