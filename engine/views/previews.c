#include "engine/views/previews.h"

#include <math.h>
#include <vips/vips.h>

#include "engine/image/boxes.h"
#include "engine/image/walk.h"
#include "engine/picture/display.h"

enum { LONGEST_SIDE = 1200, QUALITY = 85, LEAST_MARGIN = 64 };

static double shrink_of(stele_box box, int side)
{
    return fmax((double)MAX(box.width, box.height) / side, 1);
}

/* The box of `image`, which has the picture's form, as 8-bit sRGB in memory; or NULL. Of a master
 * only a sample is read, twice as fine as the preview. */
static VipsImage *render(const stele_picture *picture, VipsImage *image, stele_box box, int side)
{
    g_autoptr(GObject) scope = G_OBJECT(vips_image_new());
    VipsImage **steps = (VipsImage **)vips_object_local_array(VIPS_OBJECT(scope), 4);
    double shrink = shrink_of(box, side);
    int skip = CLAMP((int)(shrink / 2), 1, MIN(box.width, box.height));
    if (vips_crop(image, &steps[0], box.x, box.y, box.width, box.height, NULL) ||
        vips_subsample(steps[0], &steps[1], skip, skip, NULL) ||
        vips_resize(steps[1], &steps[2], skip / shrink, "kernel", VIPS_KERNEL_LINEAR, NULL))
        return NULL;
    stele_picture small = *picture;
    small.image = steps[2];
    steps[3] = stele_picture_display(&small);
    VipsImage *stored = vips_image_new_memory();
    if (!steps[3] || vips_image_write(steps[3], stored)) g_clear_object(&stored);
    return stored;
}

static GBytes *encode(VipsImage *image)
{
    void *bytes = NULL;
    size_t size = 0;
    if (!image || vips_jpegsave_buffer(image, &bytes, &size, "Q", QUALITY, "strip", TRUE, NULL))
        return NULL;
    return g_bytes_new_take(bytes, size);
}

/* At the preview's own scale, so that the patterns stay sharp. */
static void tint(VipsImage *image, stele_box box, const stele_marks *marks, stele_mark kind)
{
    double across = (double)image->Xsize / box.width, down = (double)box.height / image->Ysize;
    stele_marks small = {.letter_height = marks->letter_height * (float)across};
    for (int y = 0; y < image->Ysize; y++) {
        stele_box row = {box.x, box.y + (int)((y + 0.5) * down), box.width, 1};
        for (stele_walk walk = stele_walk_start(marks->of[kind], row); stele_walk_next(&walk);) {
            int end = (int)lround((walk.run.x1 - box.x) * across);
            for (int x = (int)lround((walk.run.x0 - box.x) * across); x < end; x++)
                stele_marks_tint(&small, kind, x, y, VIPS_IMAGE_ADDR(image, x, y));
        }
    }
}

static bool add_view(stele_previews *previews, const stele_repair *repair, stele_box box)
{
    stele_preview *view = &previews->views[previews->count++];
    g_autoptr(GObject) scope = G_OBJECT(vips_image_new());
    VipsImage **held = (VipsImage **)vips_object_local_array(VIPS_OBJECT(scope), 3);
    VipsImage *restored = held[0] = stele_paint_restored(repair);
    VipsImage *before = held[1] =
        render(repair->picture, repair->picture->image, box, LONGEST_SIDE);
    VipsImage *after = held[2] =
        restored ? render(repair->picture, restored, box, LONGEST_SIDE) : NULL;
    *view = (stele_preview){box, {encode(before), encode(after)}};
    if (!view->jpegs[STELE_SHOWN_BEFORE] || !view->jpegs[STELE_SHOWN_AFTER]) return false;
    for (stele_mark kind = 0; kind < STELE_MARK_KINDS; kind++)
        if (repair->marks->of[kind]) tint(after, box, repair->marks, kind);
    vips_image_invalidate_all(after);
    return (view->jpegs[STELE_SHOWN_MARKED] = encode(after));
}

stele_status stele_previews_make(stele_previews **out, const stele_repair *repair, stele_error *err)
{
    stele_box whole = {0, 0, repair->picture->width, repair->picture->height};
    int margin = MAX((int)(2 * repair->marks->letter_height), LEAST_MARGIN);
    stele_box near =
        stele_box_intersect(stele_box_grow(stele_region_bounds(repair->damage), margin), whole);
    bool closer =
        repair->damage->area && shrink_of(whole, LONGEST_SIDE) >= 2 * shrink_of(near, LONGEST_SIDE);
    *out = g_new0(stele_previews, 1);
    if (add_view(*out, repair, whole) && (!closer || add_view(*out, repair, near))) return STELE_OK;
    stele_previews_free(g_steal_pointer(out));
    return stele_fail_memory(err);
}

stele_status stele_preview_file(GBytes **jpeg, const stele_file *file, stele_box box, int side,
                                const stele_watch *watch, stele_error *err)
{
    stele_picture *picture = NULL;
    *jpeg = NULL;
    stele_status status = stele_picture_open(&picture, file, "image", err);
    if (!status) status = stele_picture_decode(picture, watch, err);
    if (!status) {
        stele_box whole = {0, 0, picture->width, picture->height};
        box = stele_box_intersect(box, whole);
        VipsImage *small =
            render(picture, picture->image, stele_box_area(box) > 0 ? box : whole, side);
        *jpeg = encode(small);
        g_clear_object(&small);
        if (!*jpeg) status = stele_fail_memory(err);
    }
    stele_picture_close(picture);
    return status;
}

void stele_previews_free(stele_previews *previews)
{
    for (int view = 0; previews && view < previews->count; view++)
        for (int kind = 0; kind < STELE_SHOWN_KINDS; kind++)
            g_bytes_unref(previews->views[view].jpegs[kind]);
    g_free(previews);
}
