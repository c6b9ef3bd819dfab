#include "engine/texture/view.h"

#include <string.h>

#include "engine/image/walk.h"

void stele_pixels_make_grey(float *rgb, size_t count)
{
    for (size_t i = 0; i < count; i++, rgb += 3)
        rgb[0] = rgb[1] = rgb[2] = (rgb[0] + rgb[1] + rgb[2]) / 3;
}

static float *pixel_at(float *rgb, stele_box box, int x, int y)
{
    return rgb + 3 * ((size_t)(y - box.y) * (size_t)box.width + (size_t)(x - box.x));
}

static void cover(const stele_view *view, stele_box box, float *rgb)
{
    for (stele_walk walk = stele_walk_start(view->covered, box); stele_walk_next(&walk);) {
        stele_run run = walk.run;
        float *pixels = pixel_at(rgb, box, run.x0, run.y);
        size_t size = 3 * (size_t)(run.x1 - run.x0) * sizeof *pixels;
        if (view->cover) {
            memcpy(pixels, view->cover + 3 * run.first, size);
        } else {
            memset(pixels, 0, size);
            stele_lighting_add(view->lighting, 1, run.y, run.x0, run.x1, pixels);
        }
    }
}

static void unlight(const stele_view *view, stele_box box, float *rgb)
{
    float neutral = STELE_NEUTRAL;
    for (int y = box.y; y < box.y + box.height; y++) {
        float *row = pixel_at(rgb, box, box.x, y);
        stele_lighting_add(view->lighting, -1, y, box.x, box.x + box.width, row);
        for (int i = 0; i < 3 * box.width; i++)
            row[i] += neutral;
    }
}

static stele_status read_view(void *context, stele_box box, float *rgb, stele_error *err)
{
    const stele_view *view = context;
    stele_status status = stele_picture_read(view->picture, box, rgb, err);
    if (status) return status;
    if (view->covered) cover(view, box, rgb);
    if (view->unlit) unlight(view, box, rgb);
    if (view->grey) stele_pixels_make_grey(rgb, (size_t)box.width * (size_t)box.height);
    return STELE_OK;
}

stele_canvas stele_view_canvas(stele_view *view)
{
    return (stele_canvas){view->picture->width, view->picture->height, read_view, view};
}
