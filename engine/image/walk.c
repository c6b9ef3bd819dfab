#include "engine/image/walk.h"

#include "kernels/integers.h"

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
        int x0 = stele_max(whole.x0, box.x), x1 = stele_min(whole.x1, box.x + box.width);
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
