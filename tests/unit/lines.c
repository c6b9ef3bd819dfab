#include "engine/object/lines.h"

#include <glib.h>
#include <math.h>

#include "tests/support/lettering.h"
#include "tests/support/tests.h"

static const lettering designs[] = {
    {.height = 30, .lines = 4, .letters = 16, .finish = CARVED, .seed = 1},
    {.height = 20, .lines = 7, .letters = 24, .angle = 0.06F, .finish = INKED, .seed = 2},
    {.height = 48, .lines = 1, .letters = 14, .angle = -0.04F, .finish = PAINTED_LIGHT, .seed = 3},
};

/* The usual height that the search is told is well off the truth, as it is for some lines. */
START_TEST(each_line_is_found_once_with_its_slant_and_height)
{
    lettering design = designs[_i];
    stele_plane grey = lettering_draw(design), damage = stele_plane_new(grey.width, grey.height);
    stele_sheet sheet = {&grey, &damage, design.height * (_i == 1 ? 0.7F : 1.5F), .scale = 2};
    stele_courses courses;
    ck_assert(stele_courses_find(&courses, &sheet));
    ck_assert_int_eq(courses.count, design.lines);
    for (int i = 0; i < courses.count; i++) {
        const stele_course *course = &courses.items[i];
        ck_assert_float_eq_tol(course->height, 2 * design.height, 0.3F * design.height);
        ck_assert_float_eq_tol(course->slope, tanf(design.angle), 0.015F);
        if (i > 0) ck_assert_float_gt(course->y, course[-1].y + design.height);
    }
    g_free(courses.items);
    stele_plane_release(&damage);
    stele_plane_release(&grey);
}
END_TEST

START_TEST(a_blank_or_tiny_picture_has_no_lines)
{
    stele_plane blank = stele_plane_new(_i ? 300 : 2, _i ? 200 : 1);
    stele_courses courses;
    ck_assert(stele_courses_find(&courses, &(stele_sheet){&blank, &blank, 20, 1}));
    ck_assert_int_eq(courses.count, 0);
    g_free(courses.items);
    stele_plane_release(&blank);
}
END_TEST

START_TEST(a_band_follows_the_boxes_of_its_line)
{
    int rise = 10 * (_i - 1);
    stele_box boxes[] = {{90, 90 - rise, 20, 20}, {0}, {290, 90 + rise, 20, 20}};
    stele_course course = stele_course_through(boxes, COUNT(boxes));
    stele_region *band = stele_course_band(&course, 0.5F, (stele_box){0, 0, 400, 200});
    ck_assert_float_eq_tol(stele_course_y(&course, 300), 100 + rise, 0.5F);
    ck_assert_double_eq_tol(band->area, 400 * 20, 100);
    ck_assert_double_eq_tol(stele_region_bounds(band).height, 20 + 4 * abs(rise), 3);
    stele_region_free(band);
}
END_TEST

TESTS(lines)
{
    tcase_add_loop_test(tests, each_line_is_found_once_with_its_slant_and_height, 0,
                        COUNT(designs));
    tcase_add_loop_test(tests, a_blank_or_tiny_picture_has_no_lines, 0, 2);
    tcase_add_loop_test(tests, a_band_follows_the_boxes_of_its_line, 0, 3);
}
