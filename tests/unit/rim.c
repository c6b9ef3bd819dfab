#include "engine/picture/rim.h"

#include "tests/support/pictures.h"
#include "tests/support/tests.h"

enum { WIDTH = 40, HEIGHT = 24 };

START_TEST(a_join_removes_the_step_and_fades_inward)
{
    raster samples = raster_mask(WIDTH, HEIGHT, (stele_box){0, 0, WIDTH, HEIGHT});
    stele_picture *picture = picture_decode(picture_open(raster_save(&samples, "a.png")));
    stele_region *rim = stele_region_box((stele_box){0, 0, 1, HEIGHT}),
                 *damage = stele_region_box((stele_box){1, 12, 20, 1});
    float guess[3 * HEIGHT] = {0}, pixels[3 * 20] = {0};
    stele_error err = {0};
    ck_assert(!stele_rim_join(pixels, damage, guess, rim, picture, 4, &err));
    ck_assert(pixels[0] > 0.95F && fabsf(pixels[3 * 3] - 0.5F) < 0.05F && pixels[3 * 12] == 0);
    stele_region_free(damage);
    stele_region_free(rim);
    stele_picture_close(picture);
}
END_TEST

TESTS(rim)
{
    tcase_add_test(tests, a_join_removes_the_step_and_fades_inward);
}
