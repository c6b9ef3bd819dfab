#include "kernels/region.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

#include "kernels/integers.h"

stele_region *stele_region_new(void)
{
    return calloc(1, sizeof(stele_region));
}

bool stele_region_add(stele_region *region, int y, int x0, int x1)
{
    if (x0 >= x1) return true;
    stele_run *last = region->run_count ? &region->runs[region->run_count - 1] : NULL;
    if (last && last->y == y && last->x1 >= x0) {
        region->area += (size_t)stele_max(x1 - last->x1, 0);
        last->x1 = stele_max(last->x1, x1);
        return true;
    }
    if (!region->runs || region->run_count == region->capacity) {
        size_t capacity = 2 * region->capacity + 16;
        stele_run *runs = realloc(region->runs, capacity * sizeof *runs);
        if (!runs) return false;
        region->runs = runs;
        region->capacity = capacity;
    }
    region->runs[region->run_count++] = (stele_run){y, x0, x1, region->area};
    region->area += (size_t)(x1 - x0);
    return true;
}

void stele_region_free(stele_region *region)
{
    if (region) free(region->runs);
    free(region);
}

void stele_region_replace(stele_region **region, stele_region *next)
{
    stele_region_free(*region);
    *region = next;
}

/* Leaves *region NULL once memory runs out. */
static void append(stele_region **region, int y, int x0, int x1)
{
    if (*region && !stele_region_add(*region, y, x0, x1)) stele_region_replace(region, NULL);
}

/* A position's place in reading order. */
static int64_t order(int x, int y)
{
    return (int64_t)y * ((int64_t)1 << 32) + x;
}

size_t stele_region_seek(const stele_region *region, int x, int y)
{
    size_t low = 0, high = region->run_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (order(region->runs[middle].x1, region->runs[middle].y) > order(x, y))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

stele_region *stele_region_box(stele_box box)
{
    stele_region *out = stele_region_new();
    for (int y = box.y; y < box.y + box.height; y++)
        append(&out, y, box.x, box.x + box.width);
    return out;
}

/* Moves each run down by dy and lengthens it by `reach` at both ends. */
static stele_region *stretched(const stele_region *region, int dy, int reach)
{
    if (!region) return NULL;
    stele_region *out = stele_region_new();
    for (size_t i = 0; i < region->run_count; i++) {
        stele_run run = region->runs[i];
        append(&out, run.y + dy, run.x0 - reach, run.x1 + reach);
    }
    return out;
}

stele_region *stele_region_copy(const stele_region *region)
{
    return stretched(region, 0, 0);
}

stele_region *stele_region_clip(const stele_region *region, stele_box box)
{
    if (!region) return NULL;
    stele_region *out = stele_region_new();
    for (size_t i = stele_region_seek(region, box.x, box.y);
         i < region->run_count && region->runs[i].y < box.y + box.height; i++) {
        stele_run run = region->runs[i];
        append(&out, run.y, stele_max(run.x0, box.x), stele_min(run.x1, box.x + box.width));
    }
    return out;
}

stele_region *stele_region_union(const stele_region *a, const stele_region *b)
{
    if (!a || !b) return NULL;
    stele_region *out = stele_region_new();
    for (size_t i = 0, j = 0; i < a->run_count || j < b->run_count;) {
        bool from_a = j == b->run_count ||
                      (i < a->run_count &&
                       order(a->runs[i].x0, a->runs[i].y) < order(b->runs[j].x0, b->runs[j].y));
        stele_run run = from_a ? a->runs[i++] : b->runs[j++];
        append(&out, run.y, run.x0, run.x1);
    }
    return out;
}

/* Cuts a's runs at b's, and keeps the pieces on one side. */
static stele_region *pieces(const stele_region *a, const stele_region *b, bool inside)
{
    if (!a || !b) return NULL;
    stele_region *out = stele_region_new();
    for (size_t i = 0; i < a->run_count; i++) {
        stele_run rest = a->runs[i];
        for (size_t j = stele_region_seek(b, rest.x0, rest.y);
             j < b->run_count && b->runs[j].y == rest.y && b->runs[j].x0 < rest.x1; j++) {
            stele_run cut = b->runs[j];
            if (inside)
                append(&out, rest.y, stele_max(rest.x0, cut.x0), stele_min(rest.x1, cut.x1));
            else
                append(&out, rest.y, rest.x0, cut.x0);
            rest.x0 = cut.x1;
        }
        if (!inside) append(&out, rest.y, rest.x0, rest.x1);
    }
    return out;
}

stele_region *stele_region_intersect(const stele_region *a, const stele_region *b)
{
    return pieces(a, b, true);
}

stele_region *stele_region_subtract(const stele_region *a, const stele_region *b)
{
    return pieces(a, b, false);
}

stele_region *stele_region_dilate(const stele_region *region, int reach, int width, int height)
{
    stele_region *out = stretched(region, -reach, reach);
    /* Doubling keeps a wide dilation to a few passes. */
    for (int covered = 1, rows = 2 * reach + 1; covered < rows; covered *= 2) {
        stele_region *below = stretched(out, stele_min(covered, rows - covered), 0);
        stele_region_replace(&out, stele_region_union(out, below));
        stele_region_free(below);
    }
    stele_region_replace(&out, stele_region_clip(out, (stele_box){0, 0, width, height}));
    return out;
}

stele_region *stele_region_shrink(const stele_region *region, int factor)
{
    if (!region) return NULL;
    stele_region *out = stele_region_new();
    /* Rows of one phase stay in order when divided. */
    for (int phase = 0; phase < factor; phase++) {
        stele_region *rows = stele_region_new();
        for (size_t i = 0; i < region->run_count; i++) {
            stele_run run = region->runs[i];
            if (run.y % factor == phase)
                append(&rows, run.y / factor, run.x0 / factor, stele_ceil_div(run.x1, factor));
        }
        stele_region_replace(&out, stele_region_union(out, rows));
        stele_region_free(rows);
    }
    return out;
}

stele_region *stele_region_enlarge(const stele_region *region, int factor)
{
    if (!region) return NULL;
    stele_region *out = stele_region_new();
    for (size_t start = 0, end; start < region->run_count; start = end) {
        int y = region->runs[start].y;
        end = stele_region_seek(region, INT_MAX, y);
        for (int phase = 0; phase < factor; phase++)
            for (size_t i = start; i < end; i++)
                append(&out, y * factor + phase, region->runs[i].x0 * factor,
                       region->runs[i].x1 * factor);
    }
    return out;
}

stele_box stele_region_bounds(const stele_region *region)
{
    if (!region->run_count) return (stele_box){0};
    int left = INT_MAX, right = INT_MIN, top = region->runs[0].y;
    for (size_t i = 0; i < region->run_count; i++) {
        left = stele_min(left, region->runs[i].x0);
        right = stele_max(right, region->runs[i].x1);
    }
    return (stele_box){left, top, right - left, region->runs[region->run_count - 1].y + 1 - top};
}
