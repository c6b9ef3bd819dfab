/* A libvips image's samples, a row or a strip at a time. */
#ifndef STELE_ENGINE_IMAGE_ROWS_H
#define STELE_ENGINE_IMAGE_ROWS_H

#include <vips/vips.h>

#include "engine/watch.h"
#include "kernels/region.h"

/* `deep` samples have 16 bits, and others 8. */
static inline int stele_sample_at(const void *samples, bool deep, size_t index)
{
    return deep ? ((const guint16 *)samples)[index] : ((const guint8 *)samples)[index];
}

static inline void stele_sample_set(void *samples, bool deep, size_t index, int sample)
{
    if (deep)
        ((guint16 *)samples)[index] = (guint16)sample;
    else
        ((guint8 *)samples)[index] = (guint8)sample;
}

/* From one depth to another. Deepening and coming back gives the same sample. */
static inline unsigned stele_sample_rescale(unsigned sample, int from, int to)
{
    unsigned old_full = (1U << from) - 1, new_full = (1U << to) - 1;
    return from == to ? sample : (sample * new_full + old_full / 2) / old_full;
}

/* 1, 3 or 4: its bands without alpha. */
static inline int stele_image_colours(const VipsImage *image)
{
    if (image->Bands < 3) return 1;
    return image->Bands > 3 && image->Type == VIPS_INTERPRETATION_CMYK ? 4 : 3;
}

/* What libvips asks a generator for. */
static inline stele_box stele_tile_box(const VipsRegion *tile)
{
    return (stele_box){tile->valid.left, tile->valid.top, tile->valid.width, tile->valid.height};
}

/* 8-bit grey: 255 on the region, which it borrows, and else 0. The caller owns it. NULL when memory
 * ran out. */
VipsImage *stele_region_image(const stele_region *region, int width, int height);

typedef stele_status stele_row_visitor(void *context, int y, const void *samples, stele_error *err);

/* Visits the box from top to bottom on this thread, holding only a strip of it at a time. The
 * image must be decoded already, or be made from one that is. */
stele_status stele_rows_visit(VipsImage *image, stele_box box, stele_row_visitor *visit,
                              void *context, stele_error *err);

typedef struct {
    stele_box box;
    struct stele_turns *turns;
} stele_strip;

typedef stele_status stele_strip_visitor(void *context, stele_strip strip, stele_error *err);

/* Shares the image among threads, in strips of `rows`, until a visitor fails or the watch cancels.
 */
stele_status stele_strips_visit(const VipsImage *image, int rows, stele_strip_visitor *visit,
                                void *context, const stele_watch *watch, const char *stage,
                                stele_error *err);

/* Waits until the visitors of all the strips above have returned. */
void stele_strip_await_turn(stele_strip strip);

#endif
