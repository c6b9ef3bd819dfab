#include "engine/views/paint.h"

#include "engine/image/rows.h"
#include "engine/image/walk.h"
#include "engine/picture/display.h"

static void store_pixel(const stele_picture *picture, const float *rgb, void *samples)
{
    guint16 wide[4];
    bool deep = picture->full > G_MAXUINT8;
    stele_colour_from_rgb(&picture->colour, rgb, wide);
    for (int c = 0; c < picture->colours; c++)
        stele_sample_set(samples, deep, (size_t)c, deep ? wide[c] : (wide[c] + 128) / 257);
}

static int fill_restored(VipsRegion *tile, void *source, void *, void *context, gboolean *)
{
    const stele_repair *repair = context;
    VipsRect area = tile->valid;
    if (vips_region_prepare_to(source, tile, &area, area.left, area.top)) return -1;
    for (stele_walk walk = stele_walk_start(repair->damage, stele_tile_box(tile));
         stele_walk_next(&walk);) {
        const float *rgb = repair->pixels + 3 * walk.run.first;
        for (int x = walk.run.x0; x < walk.run.x1; x++, rgb += 3)
            store_pixel(repair->picture, rgb, VIPS_REGION_ADDR(tile, x, walk.run.y));
    }
    return 0;
}

static void copy_as_rgb8(const VipsImage *image, const void *samples, int count, guint8 *rgb)
{
    size_t bands = (size_t)image->Bands, step = bands >= 3;
    bool deep = image->BandFmt == VIPS_FORMAT_USHORT;
    for (size_t x = 0; x < (size_t)count; x++)
        for (size_t c = 0; c < 3; c++)
            *rgb++ = (guint8)(stele_sample_at(samples, deep, x * bands + c * step) >> (8 * deep));
}

static void tint(VipsRegion *tile, const stele_marks *marks, stele_mark kind)
{
    for (stele_walk walk = stele_walk_start(marks->of[kind], stele_tile_box(tile));
         stele_walk_next(&walk);)
        for (int x = walk.run.x0, y = walk.run.y; x < walk.run.x1; x++)
            stele_marks_tint(marks, kind, x, y, VIPS_REGION_ADDR(tile, x, y));
}

static int fill_marked(VipsRegion *tile, void *source, void *, void *context, gboolean *)
{
    const stele_repair *repair = context;
    VipsRegion *restored = source;
    stele_box box = stele_tile_box(tile);
    if (vips_region_prepare(restored, &tile->valid)) return -1;
    for (int y = box.y; y < box.y + box.height; y++)
        copy_as_rgb8(restored->im, VIPS_REGION_ADDR(restored, box.x, y), box.width,
                     VIPS_REGION_ADDR(tile, box.x, y));
    for (stele_mark kind = 0; kind < STELE_MARK_KINDS; kind++)
        if (repair->marks->of[kind]) tint(tile, repair->marks, kind);
    return 0;
}

/* The image inherits the source's size and metadata, and takes over the caller's reference. */
static VipsImage *paint(VipsImage *source, const stele_repair *repair, VipsGenerateFn fill,
                        int bands, VipsBandFormat format)
{
    if (!source) return NULL;
    VipsImage *image = vips_image_new();
    vips_object_local(image, source);
    bool failed = vips_image_pipelinev(image, VIPS_DEMAND_STYLE_THINSTRIP, source, NULL);
    image->Bands = bands;
    image->BandFmt = format;
    if (failed ||
        vips_image_generate(image, vips_start_one, fill, vips_stop_one, source, (void *)repair))
        g_clear_object(&image);
    return image;
}

VipsImage *stele_paint_restored(const stele_repair *repair)
{
    VipsImage *original = repair->picture->image;
    return paint(g_object_ref(original), repair, fill_restored, original->Bands, original->BandFmt);
}

VipsImage *stele_paint_straight(const stele_repair *repair)
{
    VipsImage *stored = stele_paint_restored(repair), *divided = NULL, *straight = NULL;
    if (stored &&
        !vips_unpremultiply(stored, &divided, "max_alpha", (double)repair->picture->full, NULL))
        vips_cast(divided, &straight, stored->BandFmt, NULL);
    g_clear_object(&divided);
    g_clear_object(&stored);
    return straight;
}

VipsImage *stele_paint_mask(const stele_repair *repair)
{
    return stele_region_image(repair->damage, repair->picture->width, repair->picture->height);
}

VipsImage *stele_paint_marked(const stele_repair *repair)
{
    stele_picture restored = *repair->picture;
    restored.image = stele_paint_restored(repair);
    VipsImage *source = restored.image;
    if (source && restored.colours == 4) {
        source = stele_picture_display(&restored);
        g_object_unref(restored.image);
    }
    return paint(source, repair, fill_marked, 3, VIPS_FORMAT_UCHAR);
}
