#include "engine/metrics/likeness.h"

#include <math.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/image/walk.h"

enum { RING = 8, TILE = 32, SIDE = TILE + 1 };

/* Where a pixel lies. Or-ing two neighbours' gives where the step between them does. */
enum { AROUND = 1, INSIDE = 2, ACROSS = AROUND | INSIDE, ELSEWHERE = 4 };

/* Square roots are averaged, so that the edges of a few strokes do not outweigh the grain. */
typedef struct {
    double roots[ELSEWHERE], counts[ELSEWHERE];
} steps;

static void label(unsigned char places[SIDE][SIDE], stele_box box, const stele_region *region,
                  int place)
{
    for (stele_walk walk = stele_walk_start(region, box); stele_walk_next(&walk);)
        memset(&places[walk.run.y - box.y][walk.run.x0 - box.x], place,
               (size_t)(walk.run.x1 - walk.run.x0));
}

static void add_step(steps *total, int place, const float *a, const float *b)
{
    if (place & ELSEWHERE) return;
    total->roots[place] += sqrtf(fabsf(a[0] - b[0]) + fabsf(a[1] - b[1]) + fabsf(a[2] - b[2]));
    total->counts[place]++;
}

/* The box is a tile with the row and column after it, where the picture has them. */
static stele_status add_tile(steps *total, const stele_picture *picture, stele_box box,
                             const stele_region *mask, const stele_region *near, stele_error *err)
{
    float rgb[3 * SIDE * SIDE];
    if (stele_picture_read(picture, box, rgb, err)) return err->status;
    unsigned char places[SIDE][SIDE];
    memset(places, ELSEWHERE, sizeof places);
    label(places, box, near, AROUND);
    label(places, box, mask, INSIDE);
    size_t down = 3 * (size_t)box.width;
    for (int y = 0; y < MIN(box.height, TILE); y++) {
        const float *pixel = rgb + (size_t)y * down;
        for (int x = 0; x < MIN(box.width, TILE); x++, pixel += 3) {
            add_step(total, places[y][x] | places[y][x + 1], pixel, pixel + 3);
            add_step(total, places[y][x] | places[y + 1][x], pixel, pixel + down);
        }
    }
    return STELE_OK;
}

/* Each run of tiles has its own sums, so threads do not change the total. False when memory ran
 * out. */
static bool add_tiles(steps *total, const stele_picture *picture, const stele_region *tiles,
                      const stele_region *mask, const stele_region *near)
{
    stele_box frame = {0, 0, picture->width, picture->height};
    steps *runs = g_new0(steps, tiles->run_count);
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (size_t i = 0; i < tiles->run_count; i++) {
        steps own = {0};
        for (int x = tiles->runs[i].x0; ok && x < tiles->runs[i].x1; x++) {
            stele_box box = {x * TILE, tiles->runs[i].y * TILE, SIDE, SIDE};
            ok = !add_tile(&own, picture, stele_box_intersect(box, frame), mask, near,
                           &(stele_error){0});
        }
        runs[i] = own;
    }
    for (size_t i = 0; i < tiles->run_count; i++)
        for (int place = 0; place < ELSEWHERE; place++) {
            total->roots[place] += runs[i].roots[place];
            total->counts[place] += runs[i].counts[place];
        }
    g_free(runs);
    return ok;
}

/* Not finite where there is nothing to compare, as on a flat picture. */
static double against_surroundings(const steps *total, int place)
{
    return pow(total->roots[place] / total->counts[place] /
                   (total->roots[AROUND] / total->counts[AROUND]),
               2);
}

stele_status stele_likeness_measure(stele_scores *scores, const stele_picture *picture,
                                    const stele_region *mask, stele_error *err)
{
    stele_region *near = stele_region_dilate(mask, RING, picture->width, picture->height);
    stele_region *tiles = stele_region_shrink(near, TILE);
    steps total = {0};
    bool ok = tiles && add_tiles(&total, picture, tiles, mask, near);
    stele_region_free(tiles);
    stele_region_free(near);
    if (!ok) return stele_fail_memory(err);
    double seam = against_surroundings(&total, ACROSS),
           grain = against_surroundings(&total, INSIDE);
    if (isfinite(seam)) scores->values[STELE_SEAM] = seam;
    if (isfinite(grain)) scores->values[STELE_GRAIN] = grain;
    return STELE_OK;
}
