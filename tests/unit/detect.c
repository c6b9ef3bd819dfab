/* Proposed masks, through the real command, on lettered slabs with known damage. */
#include <math.h>
#include <string.h>

#include "engine/detect/detect.h"
#include "engine/image/boxes.h"
#include "engine/random.h"
#include "tests/support/lettering.h"
#include "tests/support/program.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/slab.h"
#include "tests/support/tests.h"
#include "tests/unit/shortage.h"

#define TEXT "DIS MANI HELVIAE\nVALENTI FRATRI ET\nSORORI MONIMENTO\nHERED FIDELES DAT"

enum { HEIGHT = 32, LETTERS = 59, FIRST_OF_MONIMENTO = 35 };

typedef struct {
    raster picture, damage;
    stele_box boxes[LETTERS];
    stele_random random;
} stone;

static stone carve(letter_finish finish, int seed)
{
    stone s = {.random = {(uint64_t)seed}};
    lettering design = {HEIGHT, .lines = 4, .letters = 17, .finish = finish, .seed = seed};
    stele_plane grey = lettering_write(design, TEXT, s.boxes);
    s.picture = raster_black(grey.width, grey.height, 1, 255);
    s.damage = raster_black(grey.width, grey.height, 1, 255);
    for (size_t i = 0; i < stele_plane_area(&grey); i++)
        s.picture.samples[i] = (int)(255 * CLAMP(grey.values[i], 0, 1));
    stele_plane_release(&grey);
    return s;
}

/* What is left of a pixel: so much of its own value, a tone, and up to so much grain. */
typedef struct {
    float kept, tone, grain;
} harm;

static void harm_pixel(stone *s, int x, int y, harm how)
{
    int *sample = raster_at(&s->picture, x, y);
    float grain = how.grain * (2 * stele_random_uniform(&s->random) - 1);
    float value = how.kept * (float)*sample + how.tone + grain;
    *sample = (int)CLAMP(value, 0, 255);
    *raster_at(&s->damage, x, y) = 255;
}

/* Over some letters of MONIMENTO. */
static stele_box harm_letters(stone *s, int first, int count, harm how)
{
    stele_box box = s->boxes[FIRST_OF_MONIMENTO + first];
    stele_box last = s->boxes[FIRST_OF_MONIMENTO + first + count - 1];
    box.width = last.x + last.width - box.x;
    box = stele_box_grow(box, 3);
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            harm_pixel(s, x, y, how);
    return box;
}

/* Down across all the lines, bending as it goes. */
static void scratch(stone *s, harm how)
{
    int top = s->boxes[0].y, bottom = s->boxes[LETTERS - 1].y + HEIGHT;
    for (int y = top; y < bottom; y++) {
        int left = 3 * HEIGHT + (int)(1.3F * (float)(y - top) + 8 * sinf((float)y / HEIGHT));
        for (int x = left; x < left + 8; x++)
            harm_pixel(s, x, y, how);
    }
}

static raster detect(const char *image, const char *const *flags)
{
    const char *mask = scratch_path("proposed.png");
    const char *words[16] = {built_path("stele"), "detect", image, "-o", mask};
    for (int i = 0; flags && flags[i]; i++)
        words[5 + i] = flags[i];
    program_result run = run_program(words);
    ck_assert_msg(run.status == 0, "%s", run.err);
    return raster_load(mask);
}

#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})

static double share_marked(const raster *mask, stele_box box)
{
    return raster_mean(mask, box, 0) / 255;
}

static bool is_empty(const raster *mask)
{
    return share_marked(mask, (stele_box){0, 0, mask->width, mask->height}) == 0;
}

static double overlap(const raster *a, const raster *b)
{
    int both = 0, either = 0;
    for (int i = 0; i < a->width * a->height; i++) {
        both += a->samples[i] && b->samples[i];
        either += a->samples[i] || b->samples[i];
    }
    return (double)both / either;
}

static const struct {
    int letters; /* 0 for a scratch. */
    harm how;
    double least_overlap;
} damages[] = {
    {2, {0.4F, 90, 60}, 0.75}, /* Wear */
    {3, {0, 100, 8}, 0.75},    /* A chip */
    {1, {0, 10, 2}, 0.5},      /* A hole */
    {0, {0, 80, 8}, 0.45},     /* A crack */
    {0, {0, 240, 8}, 0.45},    /* A fresh scratch */
};

START_TEST(damage_is_found_and_sound_letters_are_left)
{
    stone s = carve(CARVED, 1 + _i);
    if (damages[_i].letters)
        harm_letters(&s, 1, damages[_i].letters, damages[_i].how);
    else
        scratch(&s, damages[_i].how);
    raster mask = detect(raster_save(&s.picture, "stone.png"), NULL);
    ck_assert_double_gt(overlap(&mask, &s.damage), damages[_i].least_overlap);
    for (int i = 0; i < LETTERS; i++)
        if (share_marked(&s.damage, stele_box_grow(s.boxes[i], 4)) == 0)
            ck_assert_double_le(share_marked(&mask, s.boxes[i]), 0.05);
}
END_TEST

START_TEST(sound_writing_has_no_damage)
{
    stone s = carve((letter_finish)_i, 7 + _i);
    raster mask = detect(raster_save(&s.picture, "stone.png"), NULL);
    ck_assert(is_empty(&mask));
}
END_TEST

START_TEST(a_long_erasure_is_left_without_a_reading)
{
    stone s = carve(CARVED, 3);
    stele_box erasure = harm_letters(&s, 0, 8, (harm){0.3F, 110, 60});
    raster mask = detect(raster_save(&s.picture, "stone.png"), NULL);
    ck_assert_double_eq(share_marked(&mask, erasure), 0);
}
END_TEST

static const struct {
    const char *word, *from, *erasures;
    bool marked;
} readings[] = {
    {"F[RAT]RI", "reading", "keep", true},    {"FRATRI", "reading", "keep", false},
    {"F⟦RAT⟧RI", "reading", "keep", false},   {"F⟦RAT⟧RI", "detector", "keep", false},
    {"F⟦RAT⟧RI", "reading", "restore", true},
};

START_TEST(a_reading_says_what_is_lost_and_what_was_erased)
{
    slab chipped = slab_chipped();
    raster picture = raster_load(chipped.job.image);
    raster_fill(&picture, chipped.chip, (int[]){110, 100, 85});
    raster mask = detect(raster_save(&picture, "slab.png"),
                         FLAGS("--transcription", slab_reading(readings[_i].word), "--mask-from",
                               readings[_i].from, "--erasures", readings[_i].erasures));
    if (readings[_i].marked) ck_assert_double_gt(share_marked(&mask, chipped.chip), 0.7);
    raster blank = raster_black(mask.width, mask.height, 1, 255);
    stele_box allowed = readings[_i].marked ? stele_box_grow(chipped.chip, 4) : (stele_box){0};
    ck_assert_int_eq(raster_changes_outside(&mask, &blank, allowed), 0);
}
END_TEST

static const int sizes[][2] = {{1, 1}, {5, 5}, {67, 53}, {900, 2}, {3, 700}};

START_TEST(a_picture_of_any_shape_gets_a_mask_of_its_size)
{
    raster picture = raster_random(sizes[_i][0], sizes[_i][1], 3, 65535, (uint64_t)_i);
    raster mask = detect(raster_save(&picture, "noise.png"), NULL);
    ck_assert_int_eq(mask.width, picture.width);
    ck_assert_int_eq(mask.height, picture.height);
    ck_assert(is_empty(&mask));
}
END_TEST

START_TEST(a_given_mask_comes_back_and_is_not_proposed_too)
{
    raster picture = raster_black(40, 30, 1, 255),
           wanted = raster_mask(40, 30, (stele_box){4, 5, 6, 7});
    const char *image = raster_save(&picture, "a.png"), *output = scratch_path("mask.png");
    const char *selector = scratch_write("gap.txt", "#xywh=4,5,6,7", 13);
    ck_assert_int_eq(RUN_STELE("detect", image, "--mask", selector, "-o", output).status, 0);
    ck_assert_mem_eq(raster_load(output).samples, wanted.samples, sizeof(int[40 * 30]));
    program_result both =
        RUN_STELE("detect", image, "--mask", selector, "--mask-from=detector", "-o", output);
    ck_assert_msg(both.status == 2 && strstr(both.err, "mask is given"), "%s", both.err);
}
END_TEST

static const struct {
    const char *flag, *value, *output, *cause;
} refusals[] = {
    {"--mask-from", "reading", "a.png", "no transcription"},
    {"--dilate", "1", "a.jpg", "must be named .png"},
};

START_TEST(a_wrong_request_is_refused_with_its_cause)
{
    slab chipped = slab_chipped();
    const char *output = scratch_path(refusals[_i].output);
    program_result run =
        RUN_STELE("detect", chipped.job.image, refusals[_i].flag, refusals[_i].value, "-o", output);
    ck_assert_int_eq(run.status, 2);
    ck_assert_msg(strstr(run.err, refusals[_i].cause), "%s", run.err);
    ck_assert(!g_file_test(output, G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST(a_restoration_is_that_of_its_proposed_mask)
{
    restoration job = slab_chipped().job;
    job.transcription = slab_reading("F[RAT]RI");
    job.mask = NULL;
    job.options = "method=auto iterations=0 layer_weights=1,0,0,0,0 mask_from=detector";
    outcome proposed = restore(job);
    ck_assert(report_warns(proposed.report, "mask_proposed"));
    ck_assert_str_eq(report_letters(proposed.report, "supplied"), "RAT");

    job.mask = proposed.mask;
    job.options = "method=auto iterations=0 layer_weights=1,0,0,0,0";
    ck_assert(same_bytes(restore(job).picture, proposed.picture));
}
END_TEST

/* With a chip, a hole and a crack, so that every finder has work. */
static stele_scene damaged_scene(void)
{
    stone s = carve(CARVED, 2);
    harm_letters(&s, 1, 3, (harm){0, 100, 8});
    harm_letters(&s, 7, 1, (harm){0, 10, 2});
    scratch(&s, (harm){0, 80, 8});
    stele_scene scene = {.letter_height = HEIGHT,
                         .grey = stele_plane_new(s.picture.width, s.picture.height),
                         .face = stele_plane_new(s.picture.width, s.picture.height),
                         .courses = {g_new(stele_course, 4), 4}};
    for (size_t i = 0; i < stele_plane_area(&scene.grey); i++) {
        scene.grey.values[i] = (float)s.picture.samples[i] / 255;
        scene.face.values[i] = 1;
    }
    const int firsts[] = {0, 14, 29, 44, LETTERS};
    for (int i = 0; i < 4; i++)
        scene.courses.items[i] =
            stele_course_through(s.boxes + firsts[i], firsts[i + 1] - firsts[i]);
    return scene;
}

static stele_status try_detecting(const stele_scene *scene)
{
    stele_detection detection;
    stele_status status = stele_detection_make(&detection, scene, NULL, &(stele_error){0});
    stele_detection_release(&detection);
    return status;
}

START_TEST(running_out_of_memory_is_an_error)
{
    stele_scene scene = damaged_scene();
    shortage_after(INT_MAX);
    ck_assert_int_eq(try_detecting(&scene), STELE_OK);
    int allocations = INT_MAX - shortage_after(INT_MAX);
    stele_random random = {1};
    for (int round = 0; round < 8; round++) {
        shortage_after(stele_random_below(&random, allocations));
        ck_assert_int_eq(try_detecting(&scene), STELE_ERR_MEMORY);
    }
    stele_scene_release(&scene);
}
END_TEST

TESTS(detect)
{
    tcase_add_loop_test(tests, damage_is_found_and_sound_letters_are_left, 0, COUNT(damages));
    tcase_add_loop_test(tests, sound_writing_has_no_damage, 0, SLOW(FINISHES));
    tcase_add_test(tests, a_long_erasure_is_left_without_a_reading);
    tcase_add_loop_test(tests, a_reading_says_what_is_lost_and_what_was_erased, 0,
                        SLOW(COUNT(readings)));
    tcase_add_loop_test(tests, a_picture_of_any_shape_gets_a_mask_of_its_size, 0, COUNT(sizes));
    tcase_add_test(tests, a_given_mask_comes_back_and_is_not_proposed_too);
    tcase_add_loop_test(tests, a_wrong_request_is_refused_with_its_cause, 0, COUNT(refusals));
    tcase_add_test(tests, a_restoration_is_that_of_its_proposed_mask);
    tcase_add_test(tests, running_out_of_memory_is_an_error);
}
