#include "engine/image/patches.h"

#include <math.h>
#include <stdlib.h>

#include "kernels/integers.h"

static size_t find_root(size_t *parent, size_t run)
{
    while (parent[run] != run)
        run = parent[run] = parent[parent[run]];
    return run;
}

/* Joins runs that touch, corners included, under the earliest of them. Returns the patches. */
static size_t join_runs(size_t *parent, const stele_region *region)
{
    size_t patches = region->run_count;
    for (size_t i = 0; i < region->run_count; i++) {
        stele_run run = region->runs[i];
        parent[i] = i;
        for (size_t above = stele_region_seek(region, run.x0 - 1, run.y - 1);
             above < i && region->runs[above].y < run.y && region->runs[above].x0 <= run.x1;
             above++) {
            size_t a = find_root(parent, above), b = find_root(parent, i);
            parent[a > b ? a : b] = a > b ? b : a;
            patches -= a != b;
        }
    }
    return patches;
}

/* Replaces each run's parent with its patch's number. A parent always comes before its run. */
static void number_patches(size_t *parent, size_t runs)
{
    for (size_t i = 0, patches = 0; i < runs; i++)
        parent[i] = parent[i] == i ? patches++ : parent[parent[i]];
}

/* Runs come from top to bottom. */
static void enclose(stele_box *box, stele_run run)
{
    if (!box->width) *box = (stele_box){.x = run.x0, .y = run.y};
    int right = stele_max(box->x + box->width, run.x1);
    box->x = stele_min(box->x, run.x0);
    box->width = right - box->x;
    box->height = run.y + 1 - box->y;
}

int stele_patches_find(stele_box *boxes, int most, const stele_region *region)
{
    size_t *patch_of = calloc(region->run_count + 1, sizeof *patch_of);
    stele_region *coarse = patch_of ? stele_region_copy(region) : NULL;
    size_t count = 0;
    int factor = 1;
    for (; coarse && (count = join_runs(patch_of, coarse)) > (size_t)most; factor *= 2)
        stele_region_replace(&coarse, stele_region_shrink(coarse, 2));
    if (!coarse) {
        free(patch_of);
        return -1;
    }
    number_patches(patch_of, coarse->run_count);
    for (size_t i = 0; i < count; i++)
        boxes[i] = (stele_box){0};
    for (size_t i = 0; i < region->run_count; i++) {
        stele_run run = region->runs[i];
        enclose(&boxes[patch_of[stele_region_seek(coarse, run.x0 / factor, run.y / factor)]], run);
    }
    stele_region_free(coarse);
    free(patch_of);
    return (int)count;
}

stele_region *stele_patches_core(const stele_region *region, int reach, int width, int height)
{
    stele_region *rim = stele_region_dilate(region, 1, width, height);
    stele_region_replace(&rim, stele_region_subtract(rim, region));
    stele_region_replace(&rim, stele_region_dilate(rim, reach, width, height));
    stele_region_replace(&rim, stele_region_subtract(region, rim));
    return rim;
}

stele_region *stele_patches_sample(const stele_region *region, size_t most, int block)
{
    if (!region || region->area <= most) return stele_region_copy(region);
    const double golden = 0.6180339887498949; /* Its multiples never fall into step with rows. */
    double share = (double)most / (double)region->area;
    stele_region *cells = stele_region_shrink(region, block);
    stele_region *kept = cells ? stele_region_new() : NULL;
    for (size_t i = 0; kept && i < cells->run_count; i++) {
        stele_run run = cells->runs[i];
        for (int x = run.x0; kept && x < run.x1; x++, run.first++)
            if (fmod((double)run.first * golden, 1) < share &&
                !stele_region_add(kept, run.y, x, x + 1))
                stele_region_replace(&kept, NULL);
    }
    stele_region_free(cells);
    stele_region_replace(&kept, stele_region_enlarge(kept, block));
    stele_region_replace(&kept, stele_region_intersect(kept, region));
    return kept;
}

stele_region *stele_patches_scale(const stele_region *region, double scale)
{
    stele_box bounds = stele_region_bounds(region);
    stele_region *scaled = stele_region_new();
    for (int y = 0; scaled && y < (int)((bounds.y + bounds.height) * scale); y++) {
        int row = (int)((y + 0.5) / scale);
        for (size_t i = stele_region_seek(region, 0, row);
             scaled && i < region->run_count && region->runs[i].y == row; i++)
            if (!stele_region_add(scaled, y, (int)(region->runs[i].x0 * scale),
                                  (int)(region->runs[i].x1 * scale)))
                stele_region_replace(&scaled, NULL);
    }
    return scaled;
}
