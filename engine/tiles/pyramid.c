#include "engine/tiles/pyramid.h"

#include "engine/image/library.h"
#include "engine/picture/display.h"
#include "kernels/integers.h"

/* Where a format can decode a part alone, a level larger than this is never decoded whole. */
enum { MOST_PIXELS_AT_ONCE = 4 << 20, JPEG_QUALITY = 90, PNG_EFFORT = 2 };

/* Under a name of our own, since only some releases of libvips define this. */
typedef VipsImage held_image;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(held_image, g_object_unref)

static stele_status fail_to_write(stele_error *err)
{
    if (!stele_vips_system_failed()) return stele_fail_memory(err);
    return stele_fail(err, STELE_ERR_IO, NULL, "the disk has no room for the picture's tiles");
}

/* The pixels of a level that a box of the picture touches. */
static stele_box halve(stele_box box, int level)
{
    int x = box.x >> level, y = box.y >> level;
    return (stele_box){x, y, stele_ceil_div(box.x + box.width, 1 << level) - x,
                       stele_ceil_div(box.y + box.height, 1 << level) - y};
}

/* The coarsest that still has as many pixels as the view. */
static int level_for(const stele_iiif_view *view)
{
    int level = 0;
    while (level + 1 < STELE_PYRAMID_LEVELS &&
           MAX(view->region.width, view->region.height) > 1 << level &&
           stele_ceil_div(view->region.width, 2 << level) >= view->width &&
           stele_ceil_div(view->region.height, 2 << level) >= view->height)
        level++;
    return level;
}

static stele_status store(VipsImage **level, VipsImage *image, stele_error *err)
{
    *level = vips_image_isfile(image) ? g_object_ref(image) : vips_image_new_temp_file("%s.v");
    if (*level == image) return STELE_OK;
    if (*level && !vips_image_write(image, *level) && !vips_image_pio_input(*level))
        return STELE_OK;
    return fail_to_write(err);
}

/* Decodes a box at a level, or as near it as the file allows. *part stays NULL where the format
 * would take as long over that as over the whole. */
static stele_status decode_part(VipsImage **part, const stele_picture *picture, stele_box box,
                                int level, stele_error *err)
{
    stele_picture copy = *picture;
    g_object_ref(copy.image);
    stele_status status = STELE_OK;
    if (picture->orientation == 1 && stele_picture_narrow(&copy, box, level)) {
        status = stele_picture_decode(&copy, NULL, err);
        if (!status) *part = g_object_ref(copy.image);
    }
    g_object_unref(copy.image);
    return status;
}

static stele_status decode_whole(stele_pyramid *pyramid, stele_error *err)
{
    stele_picture *picture = pyramid->picture;
    if (stele_picture_decode(picture, NULL, err)) return err->status;
    if (picture->image->dtype != VIPS_IMAGE_SETBUF) {
        pyramid->levels[0] = g_object_ref(picture->image); /* It is read from a file already. */
        return STELE_OK;
    }
    if (store(&pyramid->levels[0], picture->image, err)) return err->status;
    g_set_object(&picture->image, pyramid->levels[0]);
    return STELE_OK;
}

static stele_status make_level(stele_pyramid *pyramid, int level, stele_error *err)
{
    const stele_picture *picture = pyramid->picture;
    stele_box whole = {0, 0, picture->width, picture->height}, size = halve(whole, level);
    g_autoptr(held_image) source = NULL;
    for (int finer = level; finer >= 0 && !source; finer--)
        g_set_object(&source, pyramid->levels[finer]);
    if (!source && decode_part(&source, picture, whole, level, err)) return err->status;
    if (!source) {
        if (decode_whole(pyramid, err)) return err->status;
        source = g_object_ref(pyramid->levels[0]);
    }
    if (pyramid->levels[level]) return STELE_OK;

    int factor = 1;
    while (stele_ceil_div(source->Xsize, factor) > size.width ||
           stele_ceil_div(source->Ysize, factor) > size.height)
        factor *= 2;
    g_autoptr(held_image) shrunk = NULL;
    if (vips_shrink(source, &shrunk, factor, factor, "ceil", TRUE, NULL))
        return stele_fail_memory(err);
    return store(&pyramid->levels[level], shrunk, err);
}

/* The view's region, with at least the view's pixels. The caller owns *part, if there is one. */
static stele_status cut(VipsImage **part, stele_pyramid *pyramid, const stele_iiif_view *view,
                        stele_error *err)
{
    const stele_picture *picture = pyramid->picture;
    int level = level_for(view);
    if (!pyramid->levels[level] &&
        ((int64_t)picture->width * picture->height >> 2 * level) > MOST_PIXELS_AT_ONCE) {
        if (decode_part(part, picture, view->region, level, err)) return err->status;
        if (*part) return STELE_OK;
    }
    if (make_level(pyramid, level, err)) return err->status;
    VipsImage *image = pyramid->levels[level];
    stele_box box = halve(view->region, level);
    /* A JPEG 2000 that does not begin at 0, 0 can have levels a pixel short. */
    box.x = MIN(box.x, image->Xsize - 1);
    box.y = MIN(box.y, image->Ysize - 1);
    if (vips_crop(image, part, box.x, box.y, MIN(box.width, image->Xsize - box.x),
                  MIN(box.height, image->Ysize - box.y), NULL))
        return stele_fail_memory(err);
    return STELE_OK;
}

/* Colours are converted after scaling, where there are fewest. The caller owns the result, which is
 * NULL when memory ran out. */
static VipsImage *shape_view(VipsImage *part, const stele_picture *picture,
                             const stele_iiif_view *view)
{
    g_autoptr(GObject) scope = G_OBJECT(vips_image_new());
    VipsImage **steps = (VipsImage **)vips_object_local_array(VIPS_OBJECT(scope), 5);
    stele_picture scaled = *picture;
    if (vips_resize(part, &steps[0], (double)view->width / part->Xsize, "vscale",
                    (double)view->height / part->Ysize, NULL))
        return NULL;
    scaled.image = steps[0];
    VipsImage *image = steps[1] = stele_picture_display(&scaled), *turned = NULL;
    if (image && view->quality != STELE_IIIF_COLOUR)
        image = vips_colourspace(image, &steps[2], VIPS_INTERPRETATION_B_W, NULL) ? NULL : steps[2];
    if (image && view->quality == STELE_IIIF_BITONAL)
        image = vips_moreeq_const1(image, &steps[3], 128, NULL) ? NULL : steps[3];
    if (image && view->mirrored)
        image = vips_flip(image, &steps[4], VIPS_DIRECTION_HORIZONTAL, NULL) ? NULL : steps[4];
    if (image) vips_rot(image, &turned, VIPS_ANGLE_D0 + view->quarter_turns, NULL);
    return turned;
}

stele_status stele_pyramid_render(stele_pyramid *pyramid, const stele_iiif_view *view,
                                  const char *path, stele_error *err)
{
    stele_vips_start();
    g_autoptr(held_image) part = NULL;
    stele_status status = cut(&part, pyramid, view, err);
    if (!part) return status;
    g_autoptr(held_image) image = shape_view(part, pyramid->picture, view);
    if (!image) return stele_fail_memory(err);
    int failed = view->lossless
                     ? vips_pngsave(image, path, "strip", TRUE, "compression", PNG_EFFORT, NULL)
                     : vips_jpegsave(image, path, "strip", TRUE, "Q", JPEG_QUALITY, NULL);
    return failed ? fail_to_write(err) : STELE_OK;
}

uint64_t stele_pyramid_bytes(const stele_pyramid *pyramid)
{
    uint64_t bytes = 0;
    for (int i = 0; i < STELE_PYRAMID_LEVELS; i++)
        if (pyramid->levels[i]) bytes += VIPS_IMAGE_SIZEOF_IMAGE(pyramid->levels[i]);
    return bytes;
}

void stele_pyramid_release(stele_pyramid *pyramid)
{
    for (int i = 0; i < STELE_PYRAMID_LEVELS; i++)
        g_clear_object(&pyramid->levels[i]);
    g_clear_pointer(&pyramid->picture, stele_picture_close);
}
