/* Every format that is written, held to what its row in the table promises. */
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "engine/formats/saving.h"
#include "engine/picture/picture.h"
#include "engine/random.h"
#include "tests/support/pictures.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static int count_written(void)
{
    int count = 0;
    while (stele_format_written(count))
        count++;
    return count;
}

/* To the scratch file "saved", which is named as the format's files are. */
static stele_status save(const char **path, char *sha256, const stele_format *format,
                         const raster *picture, stele_error *err)
{
    *path = scratch_path(keep(g_strconcat("saved", format->extensions[0], NULL)));
    stele_staged file;
    ck_assert(!stele_staged_open(&file, *path, "output", err));
    stele_saving to = {&file, raster_image(picture), .records = &(stele_records){0}};
    stele_status status = stele_save(to, format, sha256, err);
    if (!status) status = stele_staged_commit(&file, err);
    stele_staged_discard(&file);
    g_object_unref(to.image);
    return status;
}

static void expect_round_trip(int choice, const raster *picture)
{
    const stele_format *format = stele_format_written(choice);
    const char *path = NULL;
    char sha256[STELE_HASH_SIZE], of_file[STELE_HASH_SIZE];
    stele_error err = {0};
    ck_assert_msg(!save(&path, sha256, format, picture, &err), "%s", err.detail);
    ck_assert(!stele_hash_file(of_file, path, NULL, &err));
    stele_picture *read = picture_decode(picture_open(path));
    ck_assert_str_eq(sha256, of_file);
    ck_assert_ptr_eq(read->format, format);
    int named = -1;
    ck_assert(stele_format_naming(path, &named) == STELE_NAMES_WRITTEN && named == choice);
    raster back = raster_load(image_save(g_object_ref(read->image), "back.v"));
    ck_assert_int_eq(raster_changes_outside(picture, &back, (stele_box){0}), 0);
    stele_picture_close(read);
}

START_TEST(any_samples_come_back_and_the_hash_is_the_files)
{
    stele_random random = {(uint64_t)_i};
    for (int kind = 0; kind < 8; kind++) {
        int width = 1 + stele_random_below(&random, 9), height = 1 + stele_random_below(&random, 9);
        raster picture = raster_random(width, height, 1 + kind % 4, kind < 4 ? 255 : 65535, 1);
        expect_round_trip(_i, &picture);
    }
}
END_TEST

/* Over a megabyte, so it is written in several strips, of which one cannot be compressed. */
static raster several_strips(void)
{
    raster picture = raster_black(1100, 170, 3, 65535),
           noise = raster_random(1100, 45, 3, 65535, 1);
    for (int y = 0; y < picture.height; y++)
        raster_fill(&picture, (stele_box){y, y, 900, 1}, (int[]){y, 300 * y, 65535 - y});
    memcpy(picture.samples, noise.samples, sizeof(int) * 1100 * 45 * 3);
    return picture;
}

START_TEST(strips_are_joined_in_order)
{
    raster picture = several_strips();
    expect_round_trip(_i, &picture);
}
END_TEST

START_TEST(a_write_that_fails_leaves_no_file)
{
    raster picture = several_strips();
    struct rlimit usual;
    ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && !getrlimit(RLIMIT_FSIZE, &usual) &&
              !setrlimit(RLIMIT_FSIZE, &(struct rlimit){8000, usual.rlim_max}));
    const char *path = NULL;
    stele_error err = {0};
    stele_status status = save(&path, NULL, stele_format_written(_i), &picture, &err);
    ck_assert(!setrlimit(RLIMIT_FSIZE, &usual));
    ck_assert_msg(status == STELE_ERR_IO && strstr(err.detail, "too large"), "%s", err.detail);
    ck_assert_int_eq(count_files(scratch_path("")), 0);
}
END_TEST

TESTS(formats)
{
    tcase_add_loop_test(tests, any_samples_come_back_and_the_hash_is_the_files, 0, count_written());
    tcase_add_loop_test(tests, strips_are_joined_in_order, 0, count_written());
    tcase_add_loop_test(tests, a_write_that_fails_leaves_no_file, 0, count_written());
}
