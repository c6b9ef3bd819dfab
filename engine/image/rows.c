#include "engine/image/rows.h"

enum { STRIP_ROWS = 32 };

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
