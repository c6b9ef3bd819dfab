#include "engine/image/rows.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>

#include "engine/image/library.h"

enum { STRIP_ROWS = 32 };

static int fill_region(VipsRegion *tile, void *sequence, void *region, void *unused, gboolean *stop)
{
    (void)sequence, (void)unused, (void)stop;
    vips_region_black(tile);
    for (stele_walk walk = stele_walk_start(region, stele_tile_box(tile)); stele_walk_next(&walk);)
        memset(VIPS_REGION_ADDR(tile, walk.run.x0, walk.run.y), G_MAXUINT8,
               (size_t)(walk.run.x1 - walk.run.x0));
    return 0;
}

VipsImage *stele_region_image(const stele_region *region, int width, int height)
{
    stele_vips_form form = {width, height, 1, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_B_W};
    return stele_vips_generate(form, fill_region, (void *)region, NULL);
}

stele_status stele_rows_visit(VipsImage *image, stele_box box, stele_row_visitor *visit,
                              void *context, stele_error *err)
{
    VipsRegion *strip = vips_region_new(image);
    stele_status status = strip ? STELE_OK : stele_fail_memory(err);
    for (int row = 0; !status && row < box.height; row++) {
        VipsRect rows = {box.x, box.y + row, box.width, MIN(STRIP_ROWS, box.height - row)};
        if (row % STRIP_ROWS == 0 && vips_region_prepare(strip, &rows))
            status = stele_fail_memory(err);
        else
            status = visit(context, rows.top, VIPS_REGION_ADDR(strip, box.x, rows.top), err);
    }
    g_clear_object(&strip);
    return status;
}

stele_status stele_strips_visit(const VipsImage *image, int rows, stele_strip_visitor *visit,
                                void *context, const stele_watch *watch, const char *stage,
                                stele_error *err)
{
    int height = image->Ysize;
    atomic_bool failed = false;
#pragma omp parallel for ordered schedule(static, 1) if (height > rows)
    for (int top = 0; top < height; top += rows) {
        if (failed) continue;
        const stele_watch *own = omp_get_thread_num() == 0 ? watch : NULL;
        stele_box strip = {0, top, image->Xsize, MIN(rows, height - top)};
        stele_error failure;
        if (stele_watch_tell(own, (stele_progress){stage, top, height}, &failure) ||
            visit(context, strip, &failure))
            if (!atomic_exchange(&failed, true)) *err = failure;
    }
    return failed ? err->status : STELE_OK;
}

stele_walk stele_walk_start(const stele_region *region, stele_box box)
{
    size_t first = stele_region_seek(region, box.x, box.y);
    return (stele_walk){.region = region, .box = box, .next = first};
}

bool stele_walk_next(stele_walk *walk)
{
    stele_box box = walk->box;
    while (walk->next < walk->region->run_count) {
        stele_run whole = walk->region->runs[walk->next++];
        if (whole.y >= box.y + box.height) break;
        int x0 = MAX(whole.x0, box.x), x1 = MIN(whole.x1, box.x + box.width);
        walk->run = (stele_run){whole.y, x0, x1, whole.first + (size_t)(x0 - whole.x0)};
        if (x0 < x1) return true;
    }
    return false;
}

stele_run stele_run_within(const stele_region *region, stele_run run)
{
    stele_run whole = region->runs[stele_region_seek(region, run.x0, run.y)];
    run.first = whole.first + (size_t)(run.x0 - whole.x0);
    return run;
}
