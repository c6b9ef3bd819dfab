#include "tests/support/pictures.h"

#include <check.h>
#include <string.h>

#include "engine/image/library.h"
#include "engine/random.h"
#include "tests/support/scratch.h"

static size_t sample_count(const raster *picture)
{
    return (size_t)picture->width * (size_t)picture->height * (size_t)picture->bands;
}

raster raster_black(int width, int height, int bands, int full)
{
    raster picture = {width, height, bands, full, NULL};
    picture.samples = keep(g_new0(int, sample_count(&picture)));
    return picture;
}

raster raster_random(int width, int height, int bands, int full, uint64_t seed)
{
    raster picture = raster_black(width, height, bands, full);
    stele_random random = {seed};
    for (size_t i = 0; i < sample_count(&picture); i++)
        picture.samples[i] = stele_random_below(&random, full + 1);
    return picture;
}

/* u and v run from 0 to 1 across the letter, and each bit of `shape` adds a stroke. */
static bool on_stroke(uint64_t shape, double u, double v)
{
    if (u > 1 || v > 1) return false;
    if (shape % 5 == 0) return fabs(hypot(u - 0.5, v - 0.5) - 0.43) < 0.07;
    return u < 0.16 || (shape & 8 && v < 0.12) || (shape & 16 && v > 0.88) ||
           (shape & 32 && u > 0.84) || (shape & 64 && fabs(u - v) < 0.1);
}

raster raster_stone(int width, int height, int letter, const int rgb[3], uint64_t seed)
{
    raster picture = raster_black(width, height, 3, 255);
    stele_random grain = {seed};
    int line = letter * 3 / 2;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            int column = x / letter, row = y / line;
            stele_random place = {seed + 1000 * (uint64_t)row + (uint64_t)column};
            bool cut = on_stroke(stele_random_bits(&place), (x % letter) / (0.7 * letter),
                                 (double)(y % line) / letter);
            int shade = stele_random_below(&grain, 17) - 8 - (cut ? 50 : 0);
            for (int c = 0; c < 3; c++)
                raster_at(&picture, x, y)[c] = CLAMP(rgb[c] + shade, 0, 255);
        }
    return picture;
}

raster raster_mask(int width, int height, stele_box box)
{
    raster mask = raster_black(width, height, 1, 255);
    raster_fill(&mask, box, (int[]){255});
    return mask;
}

int *raster_at(const raster *picture, int x, int y)
{
    return picture->samples + ((size_t)y * picture->width + x) * picture->bands;
}

void raster_fill(const raster *picture, stele_box box, const int *samples)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            memcpy(raster_at(picture, x, y), samples, picture->bands * sizeof *samples);
}

double raster_mean(const raster *picture, stele_box box, int band)
{
    double sum = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            sum += raster_at(picture, x, y)[band];
    return sum / (box.width * box.height);
}

int raster_changes_outside(const raster *a, const raster *b, stele_box box)
{
    ck_assert_int_eq(a->width, b->width);
    ck_assert_int_eq(a->height, b->height);
    ck_assert_int_eq(a->bands, b->bands);
    ck_assert_int_eq(a->full, b->full);
    int changes = 0;
    for (int y = 0; y < a->height; y++)
        for (int x = 0; x < a->width; x++)
            if (x < box.x || x >= box.x + box.width || y < box.y || y >= box.y + box.height)
                changes +=
                    memcmp(raster_at(a, x, y), raster_at(b, x, y), a->bands * sizeof(int)) != 0;
    return changes;
}

VipsImage *raster_image(const raster *picture)
{
    static const VipsInterpretation types[2][2] = {
        {VIPS_INTERPRETATION_B_W, VIPS_INTERPRETATION_sRGB},
        {VIPS_INTERPRETATION_GREY16, VIPS_INTERPRETATION_RGB16}};
    stele_vips_start();
    bool deep = picture->full > 255;
    VipsImage *wide = vips_image_new_from_memory_copy(
        picture->samples, sample_count(picture) * sizeof(int), picture->width, picture->height,
        picture->bands, VIPS_FORMAT_INT);
    VipsImage *narrow = NULL, *image = NULL;
    ck_assert(!vips_cast(wide, &narrow, deep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR, NULL));
    ck_assert(!vips_copy(narrow, &image, "interpretation", types[deep][picture->bands > 2], NULL));
    g_object_unref(wide);
    g_object_unref(narrow);
    return image;
}

const char *image_save(VipsImage *image, const char *name)
{
    const char *path = scratch_path(name);
    ck_assert_msg(!vips_image_write_to_file(image, path, NULL), "%s", vips_error_buffer());
    g_object_unref(image);
    return keep(vips_filename_get_filename(path));
}

const char *raster_save(const raster *picture, const char *name)
{
    return image_save(raster_image(picture), name);
}

raster raster_load(const char *path)
{
    stele_vips_start();
    VipsImage *file = vips_image_new_from_file(path, NULL), *upright = NULL, *wide = NULL;
    ck_assert_msg(file, "%s", vips_error_buffer());
    ck_assert(!vips_autorot(file, &upright, NULL) && !vips_cast_int(upright, &wide, NULL));
    raster picture = {wide->Xsize, wide->Ysize, wide->Bands,
                      file->BandFmt == VIPS_FORMAT_USHORT ? 65535 : 255,
                      keep(vips_image_write_to_memory(wide, NULL))};
    ck_assert_ptr_nonnull(picture.samples);
    g_object_unref(wide);
    g_object_unref(upright);
    g_object_unref(file);
    return picture;
}

const char *tiff_of_tags(const char *name, const int tags[][2], int count, size_t size)
{
    enum { FIRST = 10, SHORT = 3 };
    guint8 *file = keep(g_malloc0(size));
    memcpy(file, (guint8[]){'I', 'I', 42, 0, 8, 0, 0, 0, count, 0}, FIRST);
    for (int i = 0; i < count; i++) {
        guint16 entry[6] = {GUINT16_TO_LE(tags[i][0]), GUINT16_TO_LE(SHORT), GUINT16_TO_LE(1), 0,
                            GUINT16_TO_LE(tags[i][1])};
        memcpy(file + FIRST + i * sizeof entry, entry, sizeof entry);
    }
    return scratch_write(name, file, size);
}

stele_picture *picture_open(const char *path)
{
    stele_picture *picture = NULL;
    stele_error err = {0};
    ck_assert_msg(!stele_picture_open(&picture, &(stele_file){path, NULL}, "image", &err), "%s",
                  err.detail);
    return picture;
}

stele_picture *picture_decode(stele_picture *picture)
{
    stele_error err = {0};
    ck_assert_msg(!stele_picture_decode(picture, NULL, &err), "%s", err.detail);
    return picture;
}
