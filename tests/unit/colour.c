/* Profiles and CMYK, to the working copy and back. */
#include <lcms2.h>
#include <vips/vips.h>

#include "engine/picture/display.h"
#include "tests/support/restorations.h"
#include "tests/support/tests.h"

enum { WIDTH = 40, HEIGHT = 24 };

static const stele_box hole = {14, 8, 10, 6}, whole = {0, 0, WIDTH, HEIGHT};

/* With Adobe RGB's primaries, or grey; and with a gamma far from sRGB's. */
static GBytes *make_profile(int bands)
{
    cmsCIExyY white = {0.3127, 0.329, 1};
    cmsToneCurve *curve = cmsBuildGamma(NULL, 1.5);
    cmsHPROFILE profile =
        bands == 1
            ? cmsCreateGrayProfile(&white, curve)
            : cmsCreateRGBProfile(
                  &white, &(cmsCIExyYTRIPLE){{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}},
                  (cmsToneCurve *[]){curve, curve, curve});
    char bytes[4096] = {0};
    cmsUInt32Number size = sizeof bytes;
    ck_assert(cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    return g_bytes_new(bytes, size);
}

static const char *save_toned(const raster *picture, GBytes *profile)
{
    VipsImage *image = raster_image(picture);
    if (picture->bands == 4) image->Type = VIPS_INTERPRETATION_CMYK;
    if (profile)
        vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, g_bytes_get_data(profile, NULL),
                                 g_bytes_get_size(profile));
    return image_save(image, "a.tif");
}

static const struct {
    int bands, samples[4];
} tones[] = {{3, {170, 130, 90}},
             {1, {110}},
             {3, {20, 200, 30}}, /* No colour of sRGB's. */
             {4, {40, 70, 110, 0}},
             {4, {0, 30, 80, 60}}};

START_TEST(the_hole_takes_its_neighbours_own_values)
{
    raster picture = raster_black(WIDTH, HEIGHT, tones[_i].bands, 255);
    raster_fill(&picture, whole, tones[_i].samples);
    raster_fill(&picture, hole, (int[]){0, 0, 0, 255});
    g_autoptr(GBytes) profile = picture.bands < 4 ? make_profile(picture.bands) : NULL;
    const char *path = save_toned(&picture, profile);
    outcome result = restore_hole(path, hole, "iterations=0");
    ck_assert_msg(result.report, "%s", result.err.detail);
    raster mended = raster_load(result.picture);
    for (int c = 0; c < picture.bands; c++)
        ck_assert_double_eq_tol(raster_mean(&mended, hole, c), tones[_i].samples[c], 2);
    stele_picture *after = picture_open(result.picture);
    ck_assert(!profile || g_bytes_equal(profile, after->records.profile));
    stele_picture_close(after);
    if (!profile)
        ck_assert_int_eq(restore_hole(path, hole, "format=png").err.status, STELE_ERR_UNSUPPORTED);
}
END_TEST

START_TEST(cmyk_keeps_its_black_for_the_shadows)
{
    static const guint16 inks[][4] = {{9000, 20000, 30000, 0}, {40000, 45000, 50000, 42000}};
    stele_colour_space colour = {.channels = 4};
    stele_colour_manage(&colour, NULL, *inks, COUNT(inks));
    float rgb[3];
    guint16 back[4];
    stele_colour_to_rgb(&colour, inks[_i], 1, rgb);
    stele_colour_from_rgb(&colour, rgb, back);
    for (int c = 0; c < 4; c++)
        ck_assert_int_le(abs(back[c] - inks[_i][c]), 257);
}
END_TEST

/* The one converts by our own tables, and the other through libvips. */
START_TEST(the_working_copy_and_the_display_agree_on_srgb)
{
    raster samples = raster_random(WIDTH, HEIGHT, _i ? 1 : 3, 255, 1);
    g_autoptr(GBytes) profile = make_profile(samples.bands);
    stele_picture *picture = picture_decode(picture_open(save_toned(&samples, profile)));
    raster shown = raster_load(image_save(stele_picture_display(picture), "shown.v"));
    stele_error err = {0};
    float rgb[3 * WIDTH * HEIGHT];
    ck_assert(!stele_picture_manage(picture, NULL, &err) &&
              !stele_picture_read(picture, whole, rgb, &err));
    double error = 0, change = 0;
    for (int i = 0; i < COUNT(rgb); i++) {
        error += fabsf(255 * rgb[i] - (float)shown.samples[i]);
        change += abs(shown.samples[i] - samples.samples[_i ? i / 3 : i]);
    }
    ck_assert_double_lt(error / COUNT(rgb), 1);
    ck_assert_double_gt(change / COUNT(rgb), 10);
    stele_picture_close(picture);
}
END_TEST

TESTS(colour)
{
    tcase_add_loop_test(tests, the_hole_takes_its_neighbours_own_values, 0, COUNT(tones));
    tcase_add_loop_test(tests, cmyk_keeps_its_black_for_the_shadows, 0, 2);
    tcase_add_loop_test(tests, the_working_copy_and_the_display_agree_on_srgb, 0, 2);
}
