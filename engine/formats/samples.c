#include "engine/formats/samples.h"

#include <string.h>

#include "engine/image/rows.h"

const void *stele_row_pack(const VipsImage *image, const void *samples, int depth, guint8 *room)
{
    int held = 8 * (int)VIPS_IMAGE_SIZEOF_ELEMENT(image), waiting = 0;
    if (depth == held) return samples;
    guint8 *next = room;
    unsigned bits = 0;
    for (size_t i = 0; i < (size_t)image->Xsize * (size_t)image->Bands; i++) {
        bits = bits << depth |
               stele_sample_rescale(stele_sample_at(samples, held > 8, i), held, depth);
        for (waiting += depth; waiting >= 8; waiting -= 8)
            *next++ = (guint8)(bits >> (waiting - 8));
    }
    if (waiting) *next = (guint8)(bits << (8 - waiting));
    return room;
}

typedef struct {
    stele_strips strips;
    guint8 *samples; /* Of the strip that begins at `top`. */
    int top;
} decoding;

static void release(VipsImage *image, decoding *from)
{
    (void)image;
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
static int fill(VipsRegion *tile, void *sequence, void *context, void *unused, gboolean *stop)
{
    (void)sequence, (void)unused, (void)stop;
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

VipsImage *stele_strips_image(stele_strips strips)
{
    decoding *from = g_new(decoding, 1);
    *from = (decoding){strips, NULL, -1};
    g_autoptr(GObject) owner = G_OBJECT(vips_image_new());
    VipsImage *image = VIPS_IMAGE(owner), *ordered = NULL;
    g_signal_connect(image, "close", G_CALLBACK(release), from);
    if (MAX(strips.width, strips.height) >= VIPS_MAX_COORD ||
        MIN(strips.width, strips.height) < 1) {
        vips_error("strips", "it declares %u x %u pixels", strips.width, strips.height);
        return NULL;
    }
    VipsBandFormat format = strips.depth > 8 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;
    vips_image_init_fields(image, strips.width, strips.height, strips.bands,
                           strips.depth > 16 ? VIPS_FORMAT_UINT : format, VIPS_CODING_NONE,
                           interpretation(strips.colours, strips.depth > 8), 1, 1);
    if (!vips_image_pipelinev(image, VIPS_DEMAND_STYLE_THINSTRIP, NULL) &&
        !vips_image_generate(image, NULL, fill, NULL, from, NULL))
        vips_sequential(image, &ordered, "tile_height", 16, NULL);
    return ordered;
}
