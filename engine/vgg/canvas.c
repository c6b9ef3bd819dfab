#include "engine/vgg/canvas.h"

#include <string.h>

enum { RGB = 3 };

static stele_status read_memory(void *context, stele_box box, float *rgb, stele_error *)
{
    const stele_rgb *picture = context;
    size_t length = (size_t)box.width * RGB;
    for (int y = box.y; y < box.y + box.height; y++, rgb += length)
        memcpy(rgb, stele_rgb_at(picture, box.x, y), length * sizeof *rgb);
    return STELE_OK;
}

stele_canvas stele_rgb_canvas(const stele_rgb *picture)
{
    return (stele_canvas){picture->width, picture->height, read_memory, (void *)picture};
}

void stele_rgb_gather(float *pixels, const stele_rgb *picture, const stele_region *region)
{
    for (size_t i = 0; i < region->run_count; i++) {
        stele_run run = region->runs[i];
        memcpy(pixels + run.first * RGB, stele_rgb_at(picture, run.x0, run.y),
               (size_t)(run.x1 - run.x0) * RGB * sizeof *pixels);
    }
}
