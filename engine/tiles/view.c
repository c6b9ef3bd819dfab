#include "engine/tiles/view.h"

#include <glib.h>
#include <math.h>
#include <string.h>

static stele_status refuse(const char *name, const char *text, const char *cause, stele_error *err)
{
    return stele_fail(err, STELE_ERR_SYNTAX, name, "%s '%.60s' %s", name, text, cause);
}

static bool skip(const char **text, const char *prefix)
{
    bool found = g_str_has_prefix(*text, prefix);
    if (found) *text += strlen(prefix);
    return found;
}

/* Reads all of `text` as `count` numbers with commas between them. One that is left out is NaN. */
static bool read_numbers(double *numbers, int count, const char *text, bool whole)
{
    for (int i = 0; i < count; i++) {
        if (i && !skip(&text, ",")) return false;
        size_t length = strspn(text, whole ? G_CSET_DIGITS : G_CSET_DIGITS ".");
        char *end = NULL;
        numbers[i] = length ? g_ascii_strtod(text, &end) : NAN;
        text += length;
        if (length && (end != text || isinf(numbers[i]))) return false;
    }
    return !*text;
}

static stele_status read_region(stele_box *region, const char *text, int width, int height,
                                stele_error *err)
{
    int side = MIN(width, height);
    if (g_str_equal(text, "full")) {
        *region = (stele_box){0, 0, width, height};
        return STELE_OK;
    }
    if (g_str_equal(text, "square")) {
        *region = (stele_box){(width - side) / 2, (height - side) / 2, side, side};
        return STELE_OK;
    }
    const char *numbers = text;
    bool percent = skip(&numbers, "pct:");
    double box[4];
    if (!read_numbers(box, 4, numbers, !percent) || isnan(box[0] + box[1] + box[2] + box[3]))
        return refuse("region", text, "is not full, square, x,y,w,h or pct:x,y,w,h", err);
    double across = percent ? width / 100.0 : 1, down = percent ? height / 100.0 : 1;
    double left = round(box[0] * across), right = fmin(round((box[0] + box[2]) * across), width);
    double top = round(box[1] * down), bottom = fmin(round((box[1] + box[3]) * down), height);
    if (left >= right || top >= bottom)
        return refuse("region", text, "holds no pixel of the picture", err);
    *region = (stele_box){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
    return STELE_OK;
}

/* Scales the region as far as `scale` and the limits on a view both allow. */
static void fit(double size[2], stele_box region, double scale)
{
    double most = fmin(sqrt(STELE_IIIF_MOST_PIXELS / ((double)region.width * region.height)),
                       STELE_IIIF_LONGEST_SIDE / (double)MAX(region.width, region.height));
    size[0] = round(region.width * scale);
    size[1] = round(region.height * scale);
    if (scale > most || size[0] * size[1] > STELE_IIIF_MOST_PIXELS) {
        size[0] = floor(region.width * most);
        size[1] = floor(region.height * most);
    }
    if (scale == 0) return;
    size[0] = fmax(size[0], 1);
    size[1] = fmax(size[1], 1);
}

/* A side is NaN where the text is not a size. */
static void measure(double size[2], const char *text, stele_box region, bool enlarges)
{
    double most = enlarges ? INFINITY : 1, given[2];
    size[0] = size[1] = NAN;
    if (g_str_equal(text, "max")) {
        fit(size, region, most);
    } else if (skip(&text, "!")) {
        if (read_numbers(given, 2, text, true) && !isnan(given[0] + given[1]))
            fit(size, region, fmin(most, fmin(given[0] / region.width, given[1] / region.height)));
    } else if (skip(&text, "pct:")) {
        if (!read_numbers(given, 1, text, false)) return;
        size[0] = round(region.width * given[0] / 100);
        size[1] = round(region.height * given[0] / 100);
    } else if (read_numbers(given, 2, text, true) && !(isnan(given[0]) && isnan(given[1]))) {
        double aspect = (double)region.width / region.height;
        size[0] = isnan(given[0]) ? fmax(1, round(given[1] * aspect)) : given[0];
        size[1] = isnan(given[1]) ? fmax(1, round(given[0] / aspect)) : given[1];
    }
}

static stele_status read_size(stele_iiif_view *view, const char *text, stele_error *err)
{
    const char *rest = text;
    bool enlarges = skip(&rest, "^");
    double size[2];
    measure(size, rest, view->region, enlarges);
    if (isnan(size[0] + size[1]))
        return refuse("size", text, "is not one of: max  w,  ,h  w,h  !w,h  pct:n", err);
    if (size[0] < 1 || size[1] < 1) return refuse("size", text, "is less than a pixel", err);
    if (!enlarges && (size[0] > view->region.width || size[1] > view->region.height))
        return refuse("size", text, "is larger than the region; begin it with ^ to enlarge", err);
    if (size[0] * size[1] > STELE_IIIF_MOST_PIXELS ||
        fmax(size[0], size[1]) > STELE_IIIF_LONGEST_SIDE)
        return refuse("size", text, "is past the maxArea or maxWidth in info.json", err);
    view->width = (int)size[0];
    view->height = (int)size[1];
    return STELE_OK;
}

static stele_status read_rotation(stele_iiif_view *view, const char *text, stele_error *err)
{
    const char *rest = text;
    view->mirrored = skip(&rest, "!");
    double degrees = 0;
    if (!read_numbers(&degrees, 1, rest, false) || degrees > 360 || fmod(degrees, 90) != 0)
        return refuse("rotation", text, "is not 0, 90, 180 or 270, with ! first to mirror", err);
    view->quarter_turns = (int)degrees / 90 % 4;
    return STELE_OK;
}

static stele_status read_file_name(stele_iiif_view *view, const char *text, stele_error *err)
{
    const char *rest = text;
    if (skip(&rest, "default.") || skip(&rest, "color."))
        view->quality = STELE_IIIF_COLOUR;
    else if (skip(&rest, "gray."))
        view->quality = STELE_IIIF_GREY;
    else if (skip(&rest, "bitonal."))
        view->quality = STELE_IIIF_BITONAL;
    else
        return refuse("quality", text, "is not default, color, gray or bitonal, and a format", err);
    view->lossless = g_str_equal(rest, "png");
    if (view->lossless || g_str_equal(rest, "jpg")) return STELE_OK;
    return refuse("format", rest, "is not jpg or png", err);
}

stele_status stele_iiif_parse(stele_iiif_view *view, const char *path, int width, int height,
                              stele_error *err)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    if (g_strv_length(parts) != 4)
        return refuse("path", path, "is not region/size/rotation/quality.format", err);
    if (read_region(&view->region, parts[0], width, height, err) ||
        read_size(view, parts[1], err) || read_rotation(view, parts[2], err) ||
        read_file_name(view, parts[3], err))
        return err->status;
    return STELE_OK;
}
