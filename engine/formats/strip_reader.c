#include "engine/formats/strip_reader.h"

#include <string.h>

#include "engine/image/library.h"

typedef struct {
    stele_strip_reader strips;
    guint8 *samples; /* Of the strip that begins at `top`. */
    int top;
} decoding;

static void release(void *context)
{
    decoding *from = context;
    from->strips.release(from->strips.context);
    g_free(from->samples);
    g_free(from);
}

static bool hold_strip(decoding *from, int top, size_t row_size)
{
    if (top == from->top) return true;
    int rows = MIN(from->strips.strip_rows, from->strips.height - top);
    g_free(from->samples);
    from->samples = g_try_malloc_n((size_t)rows, row_size);
    if (!from->samples) vips_error("strips", "out of memory");
    bool held =
        from->samples && from->strips.decode(from->strips.context, top, rows, from->samples);
    from->top = held ? top : -1;
    return held;
}

/* vips_sequential asks for whole rows, in order, and from one thread at a time. */
static int fill(VipsRegion *tile, void *, void *context, void *, gboolean *)
{
    decoding *from = context;
    size_t row_size = VIPS_IMAGE_SIZEOF_LINE(tile->im);
    for (int y = tile->valid.top; y < VIPS_RECT_BOTTOM(&tile->valid); y++) {
        int row = y % from->strips.strip_rows;
        if (!hold_strip(from, y - row, row_size)) return -1;
        memcpy(VIPS_REGION_ADDR(tile, 0, y), from->samples + (size_t)row * row_size, row_size);
    }
    return 0;
}

static VipsInterpretation interpretation(int colours, bool deep)
{
    switch (colours) {
    case 1: return deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
    case 3: return deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
    case 4: return VIPS_INTERPRETATION_CMYK;
    default: return VIPS_INTERPRETATION_MULTIBAND;
    }
}

VipsImage *stele_strip_reader_image(stele_strip_reader strips)
{
    if (MAX(strips.width, strips.height) >= VIPS_MAX_COORD ||
        MIN(strips.width, strips.height) < 1) {
        vips_error("strips", "it declares %u x %u pixels", strips.width, strips.height);
        strips.release(strips.context);
        return NULL;
    }
    VipsBandFormat format = strips.depth > 8 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;
    stele_vips_form form = {strips.width, strips.height, strips.bands,
                            strips.depth > 16 ? VIPS_FORMAT_UINT : format,
                            interpretation(strips.colours, strips.depth > 8)};
    decoding from = {strips, NULL, -1};
    VipsImage *image = stele_vips_generate(form, fill, g_memdup2(&from, sizeof from), release),
              *ordered = NULL;
    if (image) vips_sequential(image, &ordered, "tile_height", 16, NULL);
    g_clear_object(&image);
    return ordered;
}
