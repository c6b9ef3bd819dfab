#include "engine/selectors/drawing.h"

#include <librsvg/rsvg.h>
#include <math.h>

#include "engine/image/boxes.h"

typedef RsvgHandle stele_svg; /* Only later versions of librsvg declare its clean-up. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stele_svg, g_object_unref)

/* Cairo takes at most 32,767 pixels on a side. */
enum { MOST_SHAPES = 10000, TILE_WIDTH = 16384, TILE_HEIGHT = 1024 };

stele_status stele_drawing_refuse(stele_drawing *drawing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *whole = g_utf8_make_valid(cause, -1);
    return stele_fail(drawing->err, STELE_ERR_INPUT, drawing->input, "%s %s", drawing->input,
                      whole);
}

stele_status stele_drawing_enter(stele_drawing *drawing, stele_extent canvas)
{
    if (!stele_same_shape(canvas.width, canvas.height, drawing->width, drawing->height))
        return stele_drawing_refuse(
            drawing, "is on a canvas of %g x %g, which is not the shape of the image, %d x %d",
            canvas.width, canvas.height, drawing->width, drawing->height);
    g_string_append_printf(
        drawing->svg, "<g transform='scale(%.10g %.10g) translate(%.10g %.10g)'>",
        drawing->width / canvas.width, drawing->height / canvas.height, -canvas.x, -canvas.y);
    return STELE_OK;
}

void stele_drawing_leave(stele_drawing *drawing)
{
    g_string_append(drawing->svg, "</g>");
}

stele_status stele_drawing_count(stele_drawing *drawing)
{
    if (++drawing->shapes <= MOST_SHAPES) return STELE_OK;
    return stele_fail(drawing->err, STELE_ERR_LIMIT, drawing->input,
                      "%s has more than %d shapes; send it as a picture", drawing->input,
                      MOST_SHAPES);
}

/* NULL on failure. With no address of its own, a document can refer to no file. */
static RsvgHandle *load(const stele_drawing *drawing, size_t start)
{
    g_autofree char *text = g_strdup_printf(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' fill='#fff' "
        "stroke-linecap='round' stroke-linejoin='round'>%s</svg>",
        drawing->width, drawing->height, drawing->svg->str + start);
    RsvgHandle *handle = rsvg_handle_new_from_data((const guint8 *)text, strlen(text), NULL);
    if (handle) rsvg_handle_set_dpi(handle, 96);
    return handle;
}

static stele_box measure(RsvgHandle *handle, const stele_drawing *drawing)
{
    RsvgRectangle whole = {0, 0, drawing->width, drawing->height}, ink = {0}, outline;
    if (!handle || !rsvg_handle_get_geometry_for_layer(handle, NULL, &whole, &ink, &outline, NULL))
        return (stele_box){0};
    double left = floor(fmax(ink.x, 0)), right = ceil(fmin(ink.x + ink.width, whole.width));
    double top = floor(fmax(ink.y, 0)), bottom = ceil(fmin(ink.y + ink.height, whole.height));
    if (!(ink.width > 0 && ink.height > 0 && left < right && top < bottom)) return (stele_box){0};
    return (stele_box){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
}

stele_box stele_drawing_bounds(const stele_drawing *drawing, size_t start)
{
    g_autoptr(stele_svg) handle = load(drawing, start);
    return measure(handle, drawing);
}

/* The pixels that are at least half covered. */
static stele_region *trace(cairo_surface_t *surface, stele_box tile)
{
    stele_region *region = stele_region_new();
    for (int y = 0; region && y < tile.height; y++) {
        const guint32 *row =
            (const void *)(cairo_image_surface_get_data(surface) +
                           (size_t)y * (size_t)cairo_image_surface_get_stride(surface));
        for (int x = 0; region && x < tile.width; x++) {
            int start = x;
            while (x < tile.width && (row[x] & 0xFF) >= 127)
                x++;
            if (x > start && !stele_region_add(region, tile.y + y, tile.x + start, tile.x + x))
                stele_region_replace(&region, NULL);
        }
    }
    return region;
}

static stele_region *draw_tile(RsvgHandle *handle, const stele_drawing *drawing, stele_box tile)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, tile.width, tile.height);
    cairo_t *context = cairo_create(surface);
    cairo_translate(context, -tile.x, -tile.y);
    bool drawn =
        !cairo_status(context) &&
        rsvg_handle_render_document(handle, context,
                                    &(RsvgRectangle){0, 0, drawing->width, drawing->height}, NULL);
    cairo_destroy(context);
    cairo_surface_flush(surface);
    stele_region *region = drawn ? trace(surface, tile) : NULL;
    cairo_surface_destroy(surface);
    return region;
}

stele_region *stele_drawing_region(const stele_drawing *drawing)
{
    g_autoptr(stele_svg) handle = load(drawing, 0);
    stele_box bounds = measure(handle, drawing);
    stele_region *region = stele_region_new();
    for (int y = 0; region && y < bounds.height; y += TILE_HEIGHT)
        for (int x = 0; region && x < bounds.width; x += TILE_WIDTH) {
            stele_box tile = {bounds.x + x, bounds.y + y, TILE_WIDTH, TILE_HEIGHT};
            stele_region *part = draw_tile(handle, drawing, stele_box_intersect(tile, bounds));
            stele_region_replace(&region, stele_region_union(region, part));
            stele_region_free(part);
        }
    return region;
}
