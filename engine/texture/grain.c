#include "engine/texture/grain.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "engine/image/boxes.h"
#include "engine/image/mean.h"
#include "engine/image/walk.h"
#include "engine/texture/view.h"

enum { TILE = 256, ROUNDS = 3, MOST_CELLS = 1 << 20 };

static const float finest_sigma = 1; /* Pixels. */
/* Rounding to eight bits leaves about this much in a surface that has no grain. */
static const float least_strength = 0.3F / 255;
/* In letter heights. A line of writing is rougher than the space beside it, so strength is carried
 * along the rows. */
static const float cell_width = 1.0F, cell_height = 0.07F;
/* In cells. A wide mean leaves the grain its own variety. */
static const float expecting_sigma = 1, matching_sigma = 2;

/* Empty where the walk meets nothing. */
static stele_box bounds_of(stele_walk walk)
{
    int left = INT_MAX, right = 0, top = INT_MAX, bottom = 0;
    while (stele_walk_next(&walk)) {
        left = MIN(left, walk.run.x0);
        right = MAX(right, walk.run.x1);
        top = MIN(top, walk.run.y);
        bottom = walk.run.y + 1;
    }
    return right ? (stele_box){left, top, right - left, bottom - top} : (stele_box){0};
}

static stele_status extract_tile(float *fine, const stele_canvas *canvas, stele_walk walk,
                                 float sigma, stele_error *err)
{
    stele_box box = stele_box_intersect(stele_box_grow(walk.box, (int)ceilf(3 * sigma)),
                                        (stele_box){0, 0, canvas->width, canvas->height});
    g_autofree float *rgb = g_new(float, 3 * (size_t)box.width * (size_t)box.height);
    stele_status status = canvas->read(canvas->context, box, rgb, err);
    if (status) return status;
    stele_plane grey = stele_plane_new(box.width, box.height);
    for (size_t i = 0; grey.values && i < stele_plane_area(&grey); i++)
        grey.values[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3;
    stele_plane mean = stele_plane_blur(&grey, sigma);
    if (!grey.values || !mean.values) status = stele_fail_memory(err);
    while (!status && stele_walk_next(&walk)) {
        stele_run run = walk.run;
        const float *here = stele_plane_row(&grey, run.y - box.y);
        const float *around = stele_plane_row(&mean, run.y - box.y);
        for (int x = run.x0; x < run.x1; x++)
            fine[run.first++] = here[x - box.x] - around[x - box.x];
    }
    stele_plane_release(&mean);
    stele_plane_release(&grey);
    return status;
}

/* Of the row of tiles that is `y` below the top of `all`. False when memory ran out. */
static bool extract_row(float *fine, const stele_canvas *canvas, const stele_region *region,
                        stele_box all, int y, float sigma)
{
    bool ok = true;
#pragma omp parallel for schedule(dynamic) if (all.width > 4 * TILE) reduction(&& : ok)
    for (int x = 0; x < all.width; x += TILE) {
        stele_box tile = stele_box_intersect((stele_box){all.x + x, all.y + y, TILE, TILE}, all);
        tile = bounds_of(stele_walk_start(region, tile));
        if (ok && tile.width)
            ok = !extract_tile(fine, canvas, stele_walk_start(region, tile), sigma,
                               &(stele_error){0});
    }
    return ok;
}

stele_status stele_grain_extract(float *fine, const stele_mend *mend, const stele_region *region,
                                 float sigma, stele_error *err)
{
    stele_view view = {mend->picture, .covered = mend->damage, .cover = mend->pixels};
    stele_canvas canvas = stele_view_canvas(&view);
    stele_box all = stele_region_bounds(region);
    stele_status status = STELE_OK;
    for (int y = 0; !status && y < all.height; y += TILE) {
        status = stele_watch_tell(mend->watch, (stele_progress){"graining", y, all.height}, err);
        if (!status && !extract_row(fine, &canvas, region, all, y, sigma))
            status = stele_fail_memory(err);
    }
    return status;
}

void stele_grain_add(const stele_mend *mend, const float *change)
{
    const float haze = 0.1F; /* Black has no hue to keep. */
    for (size_t i = 0; i < mend->damage->area; i++) {
        float *rgb = mend->pixels + 3 * i;
        float share = change[i] / ((rgb[0] + rgb[1] + rgb[2]) / 3 + haze);
        for (int c = 0; c < 3; c++)
            rgb[c] = fminf(fmaxf(rgb[c] + share * (rgb[c] + haze), 0), 1);
    }
}

/* Sets out, [at->area], to the local mean of values, [region->area]. They may be one array. */
static bool spread(float *out, const stele_region *at, const float *values,
                   const stele_region *region, const stele_mend *mend, float sigma)
{
    float width = (float)mend->picture->width, height = (float)mend->picture->height;
    float unit = fmaxf(fmaxf(mend->letter_height, 2 / cell_height),
                       sqrtf(width * height / (cell_width * cell_height * MOST_CELLS)));
    float across = 1 / (cell_width * unit), down = 1 / (cell_height * unit);
    stele_plane sums = stele_plane_new((int)(width * across) + 1, (int)(height * down) + 1);
    stele_plane shares = stele_plane_copy(&sums);
    for (size_t i = 0; shares.values && i < region->run_count; i++) {
        stele_run run = region->runs[i];
        int row = (int)((float)run.y * down);
        for (int x = run.x0; x < run.x1; x++) {
            stele_plane_row(&sums, row)[(int)((float)x * across)] += across * down * *values++;
            stele_plane_row(&shares, row)[(int)((float)x * across)] += across * down;
        }
    }
    stele_plane mean = stele_mean_grid(&sums, &shares, sigma);
    bool ok = mean.values;
    for (size_t i = 0; ok && i < at->run_count; i++) {
        stele_run run = at->runs[i];
        for (int x = run.x0; x < run.x1; x++)
            *out++ = stele_plane_sample(&mean, ((float)x + 0.5F) * across - 0.5F,
                                        ((float)run.y + 0.5F) * down - 0.5F);
    }
    stele_plane_release(&mean);
    stele_plane_release(&shares);
    stele_plane_release(&sums);
    return ok;
}

static float level_of(float fine)
{
    return logf(fabsf(fine) + least_strength);
}

/* The mean of these over some levels is a step from `guess` to their median, which the edges of
 * strokes do not move as they would a mean. The factor suits Gaussian grain. */
static float toward_median(float level, float guess)
{
    return 1.1F * CLAMP(3 * (level - guess), -1, 1);
}

/* Sets median, [part->area], from the levels of `intact`, which it spoils. */
static bool spread_median(float *median, const stele_region *part, float *level,
                          const stele_region *intact, const stele_mend *mend)
{
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): `intact` is never empty. */
    float *guess = calloc(intact->area, sizeof *guess);
    bool ok = guess && spread(guess, intact, level, intact, mend, expecting_sigma);
    for (size_t i = 0; ok && i < intact->area; i++)
        level[i] = guess[i] + toward_median(level[i], guess[i]);
    free(guess);
    return ok && spread(median, part, level, intact, mend, expecting_sigma);
}

stele_status stele_grain_expect(float *strength, const stele_mend *mend, const stele_region *part,
                                const stele_region *intact, stele_error *err)
{
    if (intact && intact->area == 0) return STELE_OK;
    float *level = intact ? calloc(intact->area + part->area, sizeof *level) : NULL;
    if (!level) return stele_fail_memory(err);
    float *median = level + intact->area;
    stele_status status = stele_grain_extract(level, mend, intact, finest_sigma, err);
    for (size_t i = 0; i < intact->area; i++)
        level[i] = level_of(level[i]);
    if (!status && !spread_median(median, part, level, intact, mend))
        status = stele_fail_memory(err);
    for (size_t i = 0; !status && i < part->run_count; i++) {
        stele_run run = part->runs[i];
        float *out = strength + stele_run_within(mend->damage, run).first;
        for (int x = run.x0; x < run.x1; x++)
            *out++ = expf(*median++);
    }
    free(level);
    return status;
}

/* fine and excess are room for [damage->area] each. */
static stele_status match_once(const stele_mend *mend, const float *strength, float *fine,
                               float *excess, stele_error *err)
{
    const stele_region *damage = mend->damage;
    stele_status status = stele_grain_extract(fine, mend, damage, finest_sigma, err);
    if (status) return status;
    for (size_t i = 0; i < damage->area; i++)
        excess[i] = toward_median(level_of(fine[i]), logf(strength[i] + FLT_MIN));
    if (!spread(excess, damage, excess, damage, mend, matching_sigma))
        return stele_fail_memory(err);
    /* Taking out the mean again undoes a part of each change, so it overshoots. Edges are far
     * stronger than grain, and would ring if they were scaled with it. */
    for (size_t i = 0; i < damage->area; i++)
        fine[i] = 1.3F * (expf(-excess[i]) - 1) * CLAMP(fine[i], -3 * strength[i], 3 * strength[i]);
    stele_grain_add(mend, fine);
    return STELE_OK;
}

stele_status stele_grain_match(const stele_mend *mend, const float *strength, stele_error *err)
{
    size_t area = mend->damage->area;
    float *room = calloc(2 * area, sizeof *room);
    stele_status status = room ? STELE_OK : stele_fail_memory(err);
    for (int round = 0; !status && round < ROUNDS; round++)
        status = match_once(mend, strength, room, room + area, err);
    free(room);
    return status;
}
