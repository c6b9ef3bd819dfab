#include "engine/picture/mask.h"

#include <math.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/image/rows.h"
#include "engine/selectors/selectors.h"
#include "engine/text/document.h"
#include "kernels/integers.h"

/* A mask that never goes above this numbers its marks (0 and 1, say) rather than shading them. */
enum { LARGEST_LABEL = 15 };

/* Enough to show that there are faint marks. */
enum { MOST_FAINT_RUNS = 100000 };

/* Pixels for which a faint mark keeps one tone. */
enum { EVEN_FOR = 4 };

typedef struct {
    int low, high;
} range;

/* What decides whether a pixel is damaged: its lightness, its opacity, or both. */
typedef struct {
    const stele_picture *mask;
    range alpha, light; /* Lightness counts only where alpha is high enough. */
    int light_above, alpha_above;
    bool has_between; /* Whether any pixel that counts is neither black nor white. */
    size_t middling;  /* Pixels that count and are neither dark nor light. */
} reading;

/* By the brightest channel, so that red paint counts as much as white. */
static int light_at(const stele_picture *mask, const void *samples, int x)
{
    bool deep = mask->full > G_MAXUINT8;
    size_t at = (size_t)x * (size_t)mask->bands;
    int light = 0, inks = mask->colours == 4 ? mask->full : 0;
    for (int c = 0; c < MIN(mask->colours, 3); c++) {
        int sample = stele_sample_at(samples, deep, at + (size_t)c) ^ inks;
        light = MAX(light, sample);
    }
    return inks ? MIN(light, inks - stele_sample_at(samples, deep, at + 3)) : light;
}

/* How many pixels from x on can be judged as one. Most of a mask is plain, and is passed quickly.
 */
static int stride_at(const stele_picture *mask, const void *samples, int x)
{
    enum { STRIDE = 64 };
    if (x % STRIDE || x + STRIDE + EVEN_FOR > mask->width) return 1;
    size_t size = (size_t)mask->bands << (mask->full > G_MAXUINT8);
    const char *at = (const char *)samples + (size_t)x * size;
    return memcmp(at, at + size, (STRIDE + EVEN_FOR - 1) * size) == 0 ? STRIDE : 1;
}

static int alpha_at(const stele_picture *mask, const void *samples, int x)
{
    if (mask->bands == mask->colours) return mask->full;
    return stele_sample_at(samples, mask->full > G_MAXUINT8,
                           (size_t)x * mask->bands + mask->colours);
}

static void widen(range *values, int value)
{
    *values = (range){MIN(values->low, value), MAX(values->high, value)};
}

static stele_status measure_alpha(void *context, int, const void *samples, stele_error *)
{
    reading *how = context;
    for (int x = 0; x < how->mask->width; x += stride_at(how->mask, samples, x))
        widen(&how->alpha, alpha_at(how->mask, samples, x));
    return STELE_OK;
}

static stele_status measure_light(void *context, int, const void *samples, stele_error *)
{
    reading *how = context;
    int eighth = how->mask->full / 8;
    for (int x = 0, stride = 0; x < how->mask->width; x += stride) {
        stride = stride_at(how->mask, samples, x);
        if (alpha_at(how->mask, samples, x) <= how->alpha_above) continue;
        int light = light_at(how->mask, samples, x);
        widen(&how->light, light);
        how->has_between |= light > 0 && light < how->mask->full;
        if (light > eighth && light < 7 * eighth) how->middling += (size_t)stride;
    }
    return STELE_OK;
}

static bool has_contrast(range values, int full)
{
    return values.high - values.low > full / 8 || (values.low == 0 && values.high > 0);
}

/* The value that the damage lies above. */
static int threshold(range values, int full)
{
    if (values.high <= LARGEST_LABEL) return 0;
    return has_contrast(values, full) ? (values.low + values.high) / 2 : full / 2;
}

static stele_status choose_reading(reading *how, stele_error *err)
{
    const stele_picture *mask = how->mask;
    stele_box whole = {0, 0, mask->width, mask->height};
    stele_status status = STELE_OK;
    how->light = how->alpha = (range){mask->full, 0};
    if (mask->bands > mask->colours)
        status = stele_rows_visit(mask->image, whole, measure_alpha, how, err);
    /* What is wholly transparent is never damage, whatever colour it hides. */
    bool alpha_varies = has_contrast(how->alpha, mask->full);
    how->alpha_above = alpha_varies ? threshold(how->alpha, mask->full) : 0;
    if (!status) status = stele_rows_visit(mask->image, whole, measure_light, how, err);
    if (status) return status;

    /* Paint of any colour on a clear layer is damage, unless it is both black and light. */
    bool black_and_light = how->light.low <= mask->full / 8 && how->light.high > mask->full / 2;
    how->light_above = alpha_varies && !black_and_light ? -1 : threshold(how->light, mask->full);
    if (2 * how->middling > (size_t)mask->width * (size_t)mask->height && how->light_above >= 0)
        return stele_fail(err, STELE_ERR_INPUT, mask->input,
                          "%s is mostly mid-tones, like a photograph; a mask is light where the "
                          "picture is damaged and dark elsewhere",
                          mask->label);
    return STELE_OK;
}

typedef struct {
    reading how;
    /* A larger mask is traced on a grid this many times finer than the picture's, and then shrunk,
     * so that no thin mark falls between two pixels. */
    int fineness, width, height;
    stele_region *region, *faint;
} tracing;

/* The first of `to` pixels whose centre lies past this edge between `from` pixels. */
static int scale_edge(int edge, int from, int to)
{
    return (int)ceil((double)edge * to / from - 0.5);
}

static bool is_damaged(const reading *how, const void *samples, int x)
{
    return light_at(how->mask, samples, x) > how->light_above &&
           alpha_at(how->mask, samples, x) > how->alpha_above;
}

/* An even tone above the background's, which noise and soft edges seldom hold for long. */
static bool is_faint(const reading *how, const void *samples, int x)
{
    const stele_picture *mask = how->mask;
    bool lossy = mask->format->lossy;
    int light = light_at(mask, samples, x);
    bool faint = light > how->light.low + (lossy ? mask->full / 8 : 0) &&
                 light <= how->light_above && x + EVEN_FOR <= mask->width &&
                 alpha_at(mask, samples, x) > how->alpha_above;
    for (int i = 1; faint && i < EVEN_FOR; i++)
        faint = light_at(mask, samples, x + i) == light;
    return faint;
}

static stele_status check_area(size_t area, stele_error *err)
{
    if (area <= STELE_MOST_DAMAGED_PIXELS) return STELE_OK;
    return stele_fail(err, STELE_ERR_LIMIT, "mask",
                      "mask covers more than %d million pixels; is it light where the picture is "
                      "damaged?",
                      STELE_MOST_DAMAGED_PIXELS / 1000000);
}

/* false when memory ran out. */
static inline bool trace_runs(stele_region *region, const tracing *to, int y, const void *samples,
                              bool (*counts)(const reading *, const void *, int))
{
    const stele_picture *mask = to->how.mask;
    int end = scale_edge(y + 1, mask->height, to->height);
    for (int row = scale_edge(y, mask->height, to->height); row < end; row++)
        for (int x = 0; x < mask->width; x += stride_at(mask, samples, x)) {
            int start = x;
            while (x < mask->width && counts(&to->how, samples, x))
                x += stride_at(mask, samples, x);
            if (x > start &&
                !stele_region_add(region, row, scale_edge(start, mask->width, to->width),
                                  scale_edge(x, mask->width, to->width)))
                return false;
        }
    return true;
}

static stele_status trace_row(void *context, int y, const void *samples, stele_error *err)
{
    tracing *to = context;
    bool wants_faint = to->how.has_between && to->faint->run_count < MOST_FAINT_RUNS;
    if (!trace_runs(to->region, to, y, samples, is_damaged) ||
        (wants_faint && !trace_runs(to->faint, to, y, samples, is_faint)))
        return stele_fail_memory(err);
    return check_area(to->region->area / (size_t)to->fineness / (size_t)to->fineness, err);
}

/* The faint marks that are too far from the damage to be its soft edge. */
static stele_status find_left_out(stele_box *left_out, tracing *to, int width, int height,
                                  stele_error *err)
{
    if (!to->faint->area) return STELE_OK;
    stele_region *near =
        stele_region_dilate(to->region, MAX(MAX(width, height) / 40, 4), width, height);
    stele_region_replace(&to->faint, stele_region_shrink(to->faint, to->fineness));
    stele_region_replace(&to->faint, stele_region_subtract(to->faint, near));
    stele_region_free(near);
    if (!to->faint) return stele_fail_memory(err);
    *left_out = stele_region_bounds(to->faint);
    return STELE_OK;
}

stele_status stele_mask_region(stele_region **out, stele_box *left_out, const stele_picture *mask,
                               int width, int height, int dilate, stele_error *err)
{
    int fineness = MAX(stele_ceil_div(mask->width, width), stele_ceil_div(mask->height, height));
    tracing to = {{.mask = mask},    fineness,           width * fineness,
                  height * fineness, stele_region_new(), stele_region_new()};
    stele_box whole = {0, 0, mask->width, mask->height};
    stele_status status =
        to.region && to.faint ? choose_reading(&to.how, err) : stele_fail_memory(err);
    if (!status) status = stele_rows_visit(mask->image, whole, trace_row, &to, err);
    if (!status) {
        stele_region_replace(&to.region, stele_region_shrink(to.region, fineness));
        stele_region_replace(&to.region, stele_region_dilate(to.region, dilate, width, height));
        status = to.region ? check_area(to.region->area, err) : stele_fail_memory(err);
    }
    if (left_out) *left_out = (stele_box){0};
    if (!status && left_out) status = find_left_out(left_out, &to, width, height, err);
    if (status) stele_region_replace(&to.region, NULL);
    stele_region_free(to.faint);
    *out = to.region;
    return status;
}

static stele_status check_shape(const stele_picture *mask, const stele_picture *picture,
                                stele_error *err)
{
    if (stele_same_shape(mask->width, mask->height, picture->width, picture->height))
        return STELE_OK;
    return stele_fail(err, STELE_ERR_INPUT, mask->input,
                      "%s is %d x %d pixels, which is not the shape of the image, %d x %d%s",
                      mask->label, mask->width, mask->height, picture->width, picture->height,
                      picture->orientation == 1 ? "" : " when turned as its orientation tag says");
}

/* Shapes are drawn at the picture's size, and are then a mask like any other. */
static stele_status draw_shapes(stele_picture **out, const stele_file *file, const char *input,
                                const stele_picture *picture, stele_error *err)
{
    enum { MOST_MEGABYTES = 16 };
    static const stele_format shapes = {.name = "drawing"};
    g_autofree char *text = NULL;
    stele_region *region = NULL;
    if (stele_document_load(&text, file, input, MOST_MEGABYTES, err) ||
        stele_selectors_draw(&region, text, input, picture->width, picture->height, err))
        return err->status;
    VipsImage *image = stele_region_image(region, picture->width, picture->height);
    if (!image) {
        stele_region_free(region);
        return stele_fail_memory(err);
    }
    g_object_set_data_full(G_OBJECT(image), "region", region, (GDestroyNotify)stele_region_free);
    *out = g_new(stele_picture, 1);
    **out = (stele_picture){input,
                            .format = &shapes,
                            .width = picture->width,
                            .height = picture->height,
                            .colours = 1,
                            .bands = 1,
                            .full = G_MAXUINT8,
                            .orientation = 1,
                            .colour.channels = 1,
                            .image = image};
    g_strlcpy((*out)->label, input, sizeof(*out)->label);
    return STELE_OK;
}

stele_status stele_mask_open(stele_picture **out, const stele_file *file, const char *input,
                             const stele_picture *picture, stele_error *err)
{
    *out = NULL;
    if (stele_selectors_sniff(file->path)) return draw_shapes(out, file, input, picture, err);
    stele_status status = stele_picture_open(out, file, input, err);
    if (!status) status = check_shape(*out, picture, err);
    if (status) stele_picture_close(g_steal_pointer(out));
    return status;
}
