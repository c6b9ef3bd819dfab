#include <omp.h>
#include <stdio.h>
#include <string.h>

#include "engine/letters/widths.h"
#include "tests/support/lettering.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static const lettering PLAIN = {.height = 40, .lines = 6, .letters = 14};

static stele_letter_widths read_widths(const stele_sheet *sheets, int count, const char *language)
{
    stele_letter_widths widths;
    stele_error err;
    stele_status status = stele_widths_read(&widths, sheets, count, language, NULL, &err);
    ck_assert_msg(status == STELE_OK, "%s", err.detail);
    return widths;
}

static void expect_mean_width(const stele_letter_widths *widths, double want)
{
    ck_assert_ptr_null(widths->fit.equal_because);
    ck_assert_double_eq_tol(widths->fit.mean / want, 1, 0.2);
}

START_TEST(widths_and_language_come_from_the_picture)
{
    lettering design = {.height = 20 + 9 * _i, .lines = 8, .letters = 14, .angle = 0.03F * _i};
    design.finish = _i % FINISHES;
    design.greek = _i % 2;
    stele_plane grey = lettering_draw(design);
    stele_letter_widths widths =
        read_widths(&(stele_sheet){&grey, NULL, design.height, 1}, 1, NULL);
    ck_assert_str_eq(widths.language, design.greek ? "grc" : "lat");
    expect_mean_width(&widths, design.height * lettering_mean_width(design.greek));
    stele_plane_release(&grey);
}
END_TEST

START_TEST(damage_gives_no_widths_and_exemplars_give_the_pictures_pixels)
{
    stele_plane grey = lettering_draw(PLAIN), damage = stele_plane_new(grey.width, grey.height);
    for (size_t i = 0; i < stele_plane_area(&damage); i++)
        damage.values[i] = i % 12 < 2; /* Cracks through every letter. */
    stele_sheet sheets[] = {{&grey, &damage, PLAIN.height, 1}, {&grey, NULL, PLAIN.height, 3}};
    ck_assert_ptr_nonnull(read_widths(sheets, 1, "lat").fit.equal_because);
    stele_letter_widths widths = read_widths(sheets, 2, "lat");
    expect_mean_width(&widths, 3 * PLAIN.height * lettering_mean_width(false));
    stele_plane_release(&damage);
    stele_plane_release(&grey);
}
END_TEST

START_TEST(reading_is_repeatable_and_quiet_and_keeps_the_threads)
{
    ck_assert_ptr_nonnull(freopen(scratch_path("stderr"), "w", stderr));
    stele_plane grey = lettering_draw(PLAIN);
    stele_sheet sheet = {&grey, NULL, PLAIN.height, 1};
    int levels = omp_get_max_active_levels();
    stele_letter_widths first = read_widths(&sheet, 1, "grc"),
                        again = read_widths(&sheet, 1, "grc");
    ck_assert_str_eq(first.language, "grc");
    ck_assert_int_gt(first.count, 0);
    ck_assert_mem_eq(first.widths, again.widths, sizeof first.widths);
    ck_assert_int_eq(omp_get_max_active_levels(), levels);

    stele_error err;
    ck_assert_int_eq(stele_widths_read(&first, &sheet, 1, "absent", NULL, &err), STELE_ERR_OPTION);
    ck_assert(strstr(err.detail, "'absent'") && !strcmp(err.input, "language"));
    fflush(stderr);
    ck_assert_str_eq(read_file(scratch_path("stderr"), NULL), "");
    stele_plane_release(&grey);
}
END_TEST

static const struct {
    int width, height;
    float letter_height;
} unreadable[] = {{1, 1, 7}, {5, 5, 0.01F}, {300, 200, 20}, {300, 200, 1e5F}, {2000, 3, 20}};

START_TEST(no_letters_give_equal_weights)
{
    stele_plane grey = stele_plane_new(unreadable[_i].width, unreadable[_i].height);
    stele_sheet sheet = {&grey, NULL, unreadable[_i].letter_height, 1};
    stele_letter_widths widths = read_widths(&sheet, 1, "");
    ck_assert_int_eq(widths.count, 0);
    ck_assert_ptr_nonnull(widths.fit.equal_because);
    stele_plane_release(&grey);
}
END_TEST

static bool cancel_at_second_line(void *most_lines, const stele_progress *progress)
{
    *(int *)most_lines = progress->total;
    return progress->done < 1;
}

START_TEST(reading_is_bounded_and_can_be_cancelled)
{
    stele_plane grey = lettering_draw(PLAIN);
    stele_sheet sheets[2 * STELE_EXCERPTS_MOST];
    for (int i = 0; i < COUNT(sheets); i++)
        sheets[i] = (stele_sheet){&grey, NULL, PLAIN.height, 1};
    int lines = 0;
    stele_watch watch = {cancel_at_second_line, &lines};
    stele_letter_widths widths;
    stele_error err;
    ck_assert_int_eq(stele_widths_read(&widths, sheets, COUNT(sheets), NULL, &watch, &err),
                     STELE_ERR_CANCELLED);
    ck_assert_int_eq(lines, STELE_EXCERPTS_MOST);
    stele_plane_release(&grey);
}
END_TEST

TESTS(widths)
{
    tcase_add_loop_test(tests, widths_and_language_come_from_the_picture, 0, 2 * FINISHES);
    tcase_add_test(tests, damage_gives_no_widths_and_exemplars_give_the_pictures_pixels);
    tcase_add_test(tests, reading_is_repeatable_and_quiet_and_keeps_the_threads);
    tcase_add_loop_test(tests, no_letters_give_equal_weights, 0, COUNT(unreadable));
    tcase_add_test(tests, reading_is_bounded_and_can_be_cancelled);
}
