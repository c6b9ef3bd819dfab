#include "engine/picture/overview.h"

#include <math.h>
#include <string.h>

#include "engine/image/rows.h"
#include "engine/image/walk.h"
#include "engine/letters/height.h"
#include "kernels/integers.h"

enum { CELLS_IN_STRIP = 32 }; /* Downward. */

static stele_status start(stele_overview *overview, int width, int height, stele_error *err)
{
    int factor = stele_max((int)lround(sqrt((double)width * height / STELE_HEIGHT_AREA)), 1);
    *overview = (stele_overview){.width = width, .height = height, .factor = factor};
    overview->share =
        stele_plane_new(stele_ceil_div(width, factor), stele_ceil_div(height, factor));
    for (int c = 0; c < 3; c++) {
        overview->colour[c] = stele_plane_copy(&overview->share);
        if (!overview->colour[c].values) return stele_fail_memory(err);
    }
    return STELE_OK;
}

/* rgb starts at x0. */
static void count_run(stele_overview *overview, int y, int x0, int x1, const float *rgb)
{
    int factor = overview->factor;
    size_t cell = (size_t)(y / factor) * (size_t)overview->share.width + (size_t)(x0 / factor);
    float weight = 1.0F / (float)(factor * factor);
    for (int x = x0, edge = (x0 / factor + 1) * factor; x < x1; cell++, edge += factor) {
        int count = stele_min(edge, x1) - x;
        float sum[3] = {0};
        for (int i = 0; i < count; i++, rgb += 3)
            for (int c = 0; c < 3; c++)
                sum[c] += rgb[c];
        for (int c = 0; c < 3; c++)
            overview->colour[c].values[cell] += weight * sum[c];
        overview->share.values[cell] += weight * (float)count;
        x += count;
    }
}

/* Samples are summed as integers, and only each cell's mean is converted. */
typedef struct {
    stele_overview *overview;
    const stele_picture *picture;
    const stele_region *damage;
    guint32 *sums, *damaged; /* For each column of the row of cells at hand: [x][band], and [x]. */
    float chroma;
} tally;

static void add_samples(const tally *to, const void *samples, int x0, int x1)
{
    size_t bands = (size_t)to->picture->bands, start = (size_t)x0 * bands, end = (size_t)x1 * bands;
    guint32 *sums = to->sums;
    bool deep = to->picture->full > G_MAXUINT8;
    size_t end_of_deep = deep ? end : start; /* A loop for each depth, so that both vectorise. */
#pragma omp simd
    for (size_t i = start; i < end_of_deep; i++)
        sums[i] += ((const guint16 *)samples)[i];
#pragma omp simd
    for (size_t i = end_of_deep; i < end; i++)
        sums[i] += 257U * ((const guint8 *)samples)[i];
}

/* Returns how many of the cell's pixels were counted. */
static guint64 take_mean(const tally *from, int column, int rows, guint16 *mean)
{
    const stele_picture *picture = from->picture;
    int x0 = column * from->overview->factor,
        x1 = stele_min(x0 + from->overview->factor, picture->width);
    guint64 count = 0;
    for (int x = x0; x < x1; x++)
        count += (guint32)rows - from->damaged[x];
    for (int c = 0; c < picture->colours; c++) {
        guint64 sum = 0;
        for (int x = x0; x < x1; x++)
            sum += from->sums[x * picture->bands + c];
        mean[c] = (guint16)(count > 1 ? (sum + count / 2) / count : sum);
    }
    return count;
}

static void finish_cells(tally *from, int row, int rows)
{
    stele_overview *overview = from->overview;
    for (int column = 0; column < overview->share.width; column++) {
        guint16 mean[4];
        float rgb[3];
        guint64 count = take_mean(from, column, rows, mean);
        if (!count) continue;
        stele_colour_to_rgb(&from->picture->colour, mean, 1, rgb);
        float share = (float)count / (float)(overview->factor * overview->factor);
        stele_plane_row(&overview->share, row)[column] = share;
        for (int c = 0; c < 3; c++)
            stele_plane_row(&overview->colour[c], row)[column] = share * rgb[c];
        float gap = MAX(fabsf(rgb[0] - rgb[1]), fabsf(rgb[2] - rgb[1]));
        from->chroma = MAX(from->chroma, gap);
    }
    size_t width = (size_t)overview->width;
    memset(from->sums, 0, width * (size_t)from->picture->bands * sizeof *from->sums);
    memset(from->damaged, 0, width * sizeof *from->damaged);
}

static stele_status tally_row(void *context, int y, const void *samples, stele_error *)
{
    tally *to = context;
    int x = 0, factor = to->overview->factor, height = to->picture->height;
    stele_box row = {0, y, to->picture->width, 1};
    for (stele_walk walk = stele_walk_start(to->damage, row); stele_walk_next(&walk);) {
        add_samples(to, samples, x, walk.run.x0);
        for (x = walk.run.x0; x < walk.run.x1; x++)
            to->damaged[x]++;
    }
    add_samples(to, samples, x, row.width);
    if ((y + 1) % factor == 0 || y + 1 == height) finish_cells(to, y / factor, y % factor + 1);
    return STELE_OK;
}

/* The strip is of whole cells, so no other thread has any of them. */
static stele_status tally_strip(void *context, stele_strip strip, stele_error *err)
{
    tally own = *(const tally *)context;
    g_autofree guint32 *sums = own.sums =
        g_new0(guint32, VIPS_IMAGE_N_ELEMENTS(own.picture->image));
    g_autofree guint32 *damaged = own.damaged = g_new0(guint32, strip.box.width);
    stele_status status = stele_rows_visit(own.picture->image, strip.box, tally_row, &own, err);
    stele_strip_await_turn(strip);
    own.overview->chroma = MAX(own.overview->chroma, own.chroma);
    return status;
}

stele_status stele_overview_read(stele_overview *out, const stele_picture *picture,
                                 const stele_region *damage, const stele_watch *watch,
                                 stele_error *err)
{
    static const stele_region nothing;
    if (start(out, picture->width, picture->height, err)) return err->status;
    tally all = {out, picture, .damage = damage ? damage : &nothing};
    return stele_strips_visit(picture->image, CELLS_IN_STRIP * out->factor, tally_strip, &all,
                              watch, "measuring", err);
}

stele_status stele_overview_of_region(stele_overview *out, int width, int height,
                                      const stele_region *region, const float *rgb,
                                      stele_error *err)
{
    stele_status status = start(out, width, height, err);
    for (size_t i = 0; !status && i < region->run_count; i++) {
        stele_run run = region->runs[i];
        count_run(out, run.y, run.x0, run.x1, rgb + 3 * run.first);
    }
    return status;
}

bool stele_overview_keep(stele_overview *overview, const stele_region *cells)
{
    bool any = false;
    size_t i = 0, next = 0;
    for (int y = 0; y < overview->share.height; y++)
        for (int x = 0; x < overview->share.width; x++, i++) {
            const stele_run *run = next < cells->run_count ? &cells->runs[next] : NULL;
            if (run && run->y == y && run->x0 <= x) {
                any |= overview->share.values[i] > 0;
                next += x + 1 == run->x1;
                continue;
            }
            overview->share.values[i] = 0;
            for (int c = 0; c < 3; c++)
                overview->colour[c].values[i] = 0;
        }
    return any;
}

stele_plane stele_overview_grey(const stele_overview *overview)
{
    stele_plane grey = stele_plane_copy(&overview->share);
    const stele_plane *colour = overview->colour;
    for (size_t i = 0; grey.values && i < stele_plane_area(&grey); i++)
        if (grey.values[i] > 0)
            grey.values[i] = (colour[0].values[i] + colour[1].values[i] + colour[2].values[i]) /
                             (3 * grey.values[i]);
    return grey;
}

stele_plane stele_overview_missing(const stele_overview *overview)
{
    stele_plane missing = stele_plane_copy(&overview->share);
    for (size_t i = 0; missing.values && i < stele_plane_area(&missing); i++)
        missing.values[i] = MAX(1 - missing.values[i], 0);
    return missing;
}

void stele_overview_release(stele_overview *overview)
{
    stele_plane_release(&overview->share);
    for (int c = 0; c < 3; c++)
        stele_plane_release(&overview->colour[c]);
    *overview = (stele_overview){0};
}
