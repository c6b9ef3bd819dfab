#include "engine/image/overview.h"

#include <math.h>

#include "engine/image/rows.h"
#include "engine/letters/height.h"
#include "kernels/integers.h"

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
    float weight = 1.0F / (float)(factor * factor), chroma = overview->chroma;
    for (int x = x0, edge = (x0 / factor + 1) * factor; x < x1; cell++, edge += factor) {
        int count = stele_min(edge, x1) - x;
        float sum[3] = {0};
        for (int i = 0; i < count; i++, rgb += 3) {
            for (int c = 0; c < 3; c++)
                sum[c] += rgb[c];
            float gap = MAX(fabsf(rgb[0] - rgb[1]), fabsf(rgb[2] - rgb[1]));
            chroma = MAX(chroma, gap);
        }
        for (int c = 0; c < 3; c++)
            overview->colour[c].values[cell] += weight * sum[c];
        overview->share.values[cell] += weight * (float)count;
        x += count;
    }
    overview->chroma = chroma;
}

static void count_intact(stele_overview *overview, int y, const float *rgb,
                         const stele_region *damage)
{
    int x = 0;
    stele_box row = {0, y, overview->width, 1};
    for (stele_walk walk = stele_walk_start(damage, row); stele_walk_next(&walk); x = walk.run.x1)
        count_run(overview, y, x, walk.run.x0, rgb + 3 * (size_t)x);
    count_run(overview, y, x, overview->width, rgb + 3 * (size_t)x);
}

stele_status stele_overview_read(stele_overview *out, const stele_picture *picture,
                                 const stele_region *damage, const stele_watch *watch,
                                 stele_error *err)
{
    enum { ROWS = 16 };
    static const stele_region nothing;
    size_t row_size = 3 * (size_t)picture->width;
    float *rgb = g_new(float, ROWS *row_size);
    stele_status status = start(out, picture->width, picture->height, err);
    for (int top = 0; !status && top < picture->height; top += ROWS) {
        stele_box strip = {0, top, picture->width, stele_min(ROWS, picture->height - top)};
        status = stele_watch_tell(watch, (stele_progress){"measuring", top, picture->height}, err);
        if (!status) status = stele_picture_read(picture, strip, rgb, err);
        for (int y = 0; !status && y < strip.height; y++)
            count_intact(out, top + y, rgb + (size_t)y * row_size, damage ? damage : &nothing);
    }
    g_free(rgb);
    return status;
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
