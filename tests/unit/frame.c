#include "engine/object/frame.h"

#include "engine/image/boxes.h"
#include "engine/random.h"
#include "tests/support/tests.h"

static const double most_area = 8e6;

static const struct {
    int width, height;
    float letter_height;
    stele_box damage;
    int reduction;
    bool whole;
} choices[] = {
    {3000, 2000, 300, {10, 10, 50, 50}, 1, true},
    {6000, 4000, 150, {10, 10, 50, 50}, 2, true},
    {6000, 4000, 300, {10, 10, 50, 50}, 4, true},
    {20000, 10000, 100, {9000, 5000, 300, 200}, 2, false},
    {20000, 10000, 30, {19900, 0, 100, 100}, 1, false},
    {20000, 10000, 30, {0, 0, 20000, 10000}, 5, true},
};

START_TEST(a_picture_is_reduced_while_its_letters_allow_and_then_cropped)
{
    stele_frame frame =
        stele_frame_choose(choices[_i].width, choices[_i].height, choices[_i].letter_height,
                           choices[_i].damage, most_area);
    stele_box whole = {0, 0, choices[_i].width, choices[_i].height};
    ck_assert_double_eq_tol(1 / frame.scale, choices[_i].reduction, 1e-9);
    ck_assert_int_eq(stele_box_equal(stele_frame_enter(&frame, whole), frame.box),
                     choices[_i].whole);
}
END_TEST

static int below(stele_random *random, int limit)
{
    return stele_min((int)(stele_random_uniform(random) * (float)limit), limit - 1);
}

START_TEST(any_frame_is_bounded_and_holds_the_damage)
{
    stele_random random = {1};
    for (int trial = 0; trial < 2000; trial++) {
        int width = 1 + below(&random, 40000), height = 1 + below(&random, 12000);
        stele_box damage = {.x = below(&random, width), .y = below(&random, height)};
        damage.width = 1 + below(&random, width - damage.x);
        damage.height = 1 + below(&random, height - damage.y);
        stele_frame frame =
            stele_frame_choose(width, height, (float)(4 + below(&random, 400)), damage, most_area);
        stele_box inside = stele_frame_enter(&frame, damage), box = frame.box;
        bool holds = inside.x >= 0 && inside.y >= 0 && inside.x + inside.width <= box.width &&
                     inside.y + inside.height <= box.height;
        bool in_picture = box.x >= 0 && box.y >= 0 &&
                          box.x + box.width <= width * frame.scale + 1 &&
                          box.y + box.height <= height * frame.scale + 1;
        if (!holds || !in_picture || stele_box_area(box) > 1.02 * most_area)
            ck_abort_msg("trial %d", trial);
    }
}
END_TEST

START_TEST(what_is_painted_at_any_scale_is_selected_again)
{
    static const double scales[] = {1, 0.5, 1.0 / 3, 2.5};
    stele_frame frame = {scales[_i], {2, 3, 200, 200}};
    stele_region *patch = stele_region_box((stele_box){30, 24, 18, 12});
    stele_region *all = stele_region_box((stele_box){12, 12, 60, 60});
    stele_plane plane = stele_plane_new(frame.box.width, frame.box.height);
    stele_frame_paint(&plane, &frame, patch, 1);
    stele_region *found = stele_frame_select(&frame, &plane, all, 0.4F);
    ck_assert(stele_box_equal(stele_region_bounds(found), stele_region_bounds(patch)));
    ck_assert_uint_eq(found->area, patch->area);
    stele_region_free(found);
    stele_region_free(all);
    stele_region_free(patch);
    stele_plane_release(&plane);
}
END_TEST

TESTS(frame)
{
    tcase_add_loop_test(tests, a_picture_is_reduced_while_its_letters_allow_and_then_cropped, 0,
                        COUNT(choices));
    tcase_add_test(tests, any_frame_is_bounded_and_holds_the_damage);
    tcase_add_loop_test(tests, what_is_painted_at_any_scale_is_selected_again, 0, 4);
}
