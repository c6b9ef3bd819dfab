#include "engine/picture/rim.h"

#include <math.h>

#include "engine/image/walk.h"

typedef struct {
    float weight, rgb[3];
} sum;

/* By the inverse fourth power of distance, so that the nearest of the rim prevails. */
static void spread(sum *sums, const stele_region *damage, int x, int y, const float *misfit,
                   int reach)
{
    stele_box near = {x - reach, y - reach, 2 * reach + 1, 2 * reach + 1};
    for (stele_walk walk = stele_walk_start(damage, near); stele_walk_next(&walk);) {
        sum *at = sums + walk.run.first;
        for (int dx = walk.run.x0 - x, dy = walk.run.y - y; dx < walk.run.x1 - x; dx++, at++) {
            float square = (float)(dx * dx + dy * dy), weight = 1 / (square * square);
            at->weight += weight;
            for (int c = 0; c < 3; c++)
                at->rgb[c] += weight * misfit[c];
        }
    }
}

static void add_misfit(float *pixels, sum *sums, const stele_region *damage, const float *misfit,
                       const stele_region *rim, float depth)
{
    for (const stele_run *run = rim->runs; run < rim->runs + rim->run_count; run++)
        for (int x = run->x0; x < run->x1; x++)
            spread(sums, damage, x, run->y, misfit + 3 * (run->first + (size_t)(x - run->x0)),
                   (int)ceilf(3 * depth));
    float at_depth = (float)G_PI_2 / (depth * depth * depth); /* A straight rim's weight there. */
    for (size_t i = 0; i < damage->area; i++)
        for (int c = 0; c < 3; c++, pixels++) {
            float joined = *pixels + sums[i].rgb[c] / (sums[i].weight + at_depth);
            *pixels = CLAMP(joined, 0, 1);
        }
}

stele_status stele_rim_join(float *pixels, const stele_region *damage, const float *guess,
                            const stele_region *rim, const stele_picture *picture, float depth,
                            stele_error *err)
{
    if (rim->area == 0) return STELE_OK;
    float *misfit = g_try_new0(float, 3 * rim->area);
    sum *sums = g_try_new0(sum, damage->area);
    stele_status status =
        misfit && sums ? stele_picture_gather(picture, rim, misfit, err) : stele_fail_memory(err);
    for (size_t i = 0; !status && i < 3 * rim->area; i++)
        misfit[i] -= guess[i];
    if (!status) add_misfit(pixels, sums, damage, misfit, rim, depth);
    g_free(sums);
    g_free(misfit);
    return status;
}
