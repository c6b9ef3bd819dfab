#include "engine/image/paint.h"

#include <math.h>
#include <string.h>

#include "engine/image/rows.h"

static stele_box box_of(const VipsRegion *tile)
{
    return (stele_box){tile->valid.left, tile->valid.top, tile->valid.width, tile->valid.height};
}

static int quantise(float value, int full)
{
    return (int)lrintf(fminf(fmaxf(value, 0), 1) * (float)full);
}

static void store_pixel(const stele_picture *picture, const float *rgb, void *samples)
{
    float grey = (rgb[0] + rgb[1] + rgb[2]) / 3;
    for (int c = 0; c < picture->colours; c++) {
        int sample = quantise(picture->colours == 1 ? grey : rgb[c], picture->full);
        if (picture->full > G_MAXUINT8)
            ((guint16 *)samples)[c] = (guint16)sample;
        else
            ((guint8 *)samples)[c] = (guint8)sample;
    }
}

static int fill_restored(VipsRegion *tile, void *source, void *image, void *context, gboolean *stop)
{
    (void)image, (void)stop;
    const stele_repair *repair = context;
    VipsRect area = tile->valid;
    if (vips_region_prepare_to(source, tile, &area, area.left, area.top)) return -1;
    for (stele_walk walk = stele_walk_start(repair->damage, box_of(tile));
         stele_walk_next(&walk);) {
        const float *rgb = repair->pixels + 3 * walk.run.first;
        for (int x = walk.run.x0; x < walk.run.x1; x++, rgb += 3)
            store_pixel(repair->picture, rgb, VIPS_REGION_ADDR(tile, x, walk.run.y));
    }
    return 0;
}

static int fill_mask(VipsRegion *tile, void *source, void *image, void *context, gboolean *stop)
{
    (void)source, (void)image, (void)stop;
    const stele_repair *repair = context;
    vips_region_black(tile);
    for (stele_walk walk = stele_walk_start(repair->damage, box_of(tile)); stele_walk_next(&walk);)
        memset(VIPS_REGION_ADDR(tile, walk.run.x0, walk.run.y), G_MAXUINT8,
               (size_t)(walk.run.x1 - walk.run.x0));
    return 0;
}

static void copy_as_rgb8(const stele_picture *picture, const void *samples, int count, guint8 *rgb)
{
    size_t bands = (size_t)picture->bands, step = picture->colours == 3;
    bool deep = picture->full > G_MAXUINT8;
    for (size_t x = 0; x < (size_t)count; x++)
        for (size_t c = 0; c < 3; c++)
            *rgb++ = (guint8)(stele_sample_at(samples, deep, x * bands + c * step) >> (8 * deep));
}

static void tint(VipsRegion *tile, const stele_marks *marks, stele_mark kind)
{
    for (stele_walk walk = stele_walk_start(marks->of[kind], box_of(tile)); stele_walk_next(&walk);)
        for (int x = walk.run.x0, y = walk.run.y; x < walk.run.x1; x++)
            stele_marks_tint(marks, kind, x, y, VIPS_REGION_ADDR(tile, x, y));
}

static int fill_marked(VipsRegion *tile, void *source, void *image, void *context, gboolean *stop)
{
    (void)image, (void)stop;
    const stele_repair *repair = context;
    VipsRegion *original = source;
    stele_box box = box_of(tile);
    if (vips_region_prepare(original, &tile->valid)) return -1;
    for (int y = box.y; y < box.y + box.height; y++)
        copy_as_rgb8(repair->picture, VIPS_REGION_ADDR(original, box.x, y), box.width,
                     VIPS_REGION_ADDR(tile, box.x, y));
    for (stele_walk walk = stele_walk_start(repair->damage, box); stele_walk_next(&walk);) {
        const float *rgb = repair->pixels + 3 * walk.run.first;
        guint8 *marked = VIPS_REGION_ADDR(tile, walk.run.x0, walk.run.y);
        for (int i = 0; i < 3 * (walk.run.x1 - walk.run.x0); i++)
            marked[i] = (guint8)quantise(rgb[i], G_MAXUINT8);
    }
    for (stele_mark kind = 0; kind < STELE_MARK_KINDS; kind++)
        if (repair->marks->of[kind]) tint(tile, repair->marks, kind);
    return 0;
}

/* The image inherits the picture's size and metadata. */
static VipsImage *paint(const stele_repair *repair, VipsGenerateFn fill, int bands,
                        VipsBandFormat format)
{
    VipsImage *original = repair->picture->image;
    VipsImage *image = vips_image_new();
    bool failed = vips_image_pipelinev(image, VIPS_DEMAND_STYLE_THINSTRIP, original, NULL);
    image->Bands = bands;
    image->BandFmt = format;
    if (failed ||
        vips_image_generate(image, vips_start_one, fill, vips_stop_one, original, (void *)repair))
        g_clear_object(&image);
    return image;
}

VipsImage *stele_paint_restored(const stele_repair *repair)
{
    return paint(repair, fill_restored, repair->picture->bands, repair->picture->image->BandFmt);
}

VipsImage *stele_paint_mask(const stele_repair *repair)
{
    return paint(repair, fill_mask, 1, VIPS_FORMAT_UCHAR);
}

VipsImage *stele_paint_marked(const stele_repair *repair)
{
    return paint(repair, fill_marked, 3, VIPS_FORMAT_UCHAR);
}
