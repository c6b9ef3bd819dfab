#include "engine/image/lighting.h"

#include <math.h>

#include "kernels/integers.h"

/* The grid is as coarse as this sigma, in cells, allows. */
static const float cell_sigma = 3;
/* Where less than this share of the neighbourhood was counted, the next coarser mean prevails. */
static const float least_share = 0.02F;

/* Divides sum by share, leaning on `wider` where there is little to go by. */
static void normalise(stele_plane *sum, const stele_plane *share, const stele_plane *wider)
{
    if (!share->values || !wider->values) stele_plane_release(sum);
    for (size_t i = 0; sum->values && i < stele_plane_area(sum); i++)
        sum->values[i] =
            (sum->values[i] + least_share * wider->values[i]) / (share->values[i] + least_share);
}

/* Ever smaller copies, down to a single cell. */
typedef struct {
    stele_plane level[24];
    int count;
} pyramid;

static pyramid pyramid_new(const stele_plane *plane, int width, int height)
{
    pyramid out = {.level = {stele_plane_resize(plane, width, height)}, .count = 1};
    for (; width > 1 || height > 1; out.count++) {
        width = stele_ceil_div(width, 2);
        height = stele_ceil_div(height, 2);
        out.level[out.count] = stele_plane_resize(&out.level[out.count - 1], width, height);
    }
    return out;
}

static void pyramid_blur(pyramid *planes, float sigma)
{
    for (int i = 0; i < planes->count; i++)
        stele_plane_replace(&planes->level[i], stele_plane_blur(&planes->level[i], sigma));
}

static void pyramid_release(pyramid *planes)
{
    for (int i = 0; i < planes->count; i++)
        stele_plane_release(&planes->level[i]);
}

/* From the mean of the whole picture to the finest, each filling the next one's holes. */
static stele_plane local_mean(pyramid *sums, const pyramid *shares)
{
    int top = sums->count - 1;
    stele_plane mean = stele_plane_copy(&sums->level[top]);
    if (!shares->level[top].values) stele_plane_release(&mean);
    if (mean.values) mean.values[0] /= shares->level[top].values[0];
    for (int i = top - 1; i >= 0; i--) {
        const stele_plane *share = &shares->level[i];
        stele_plane_replace(&mean, stele_plane_resize(&mean, share->width, share->height));
        normalise(&sums->level[i], share, &mean);
        stele_plane_replace(&mean, stele_plane_copy(&sums->level[i]));
    }
    return mean;
}

stele_status stele_lighting_measure(stele_lighting *out, const stele_overview *overview,
                                    float sigma, stele_error *err)
{
    *out = (stele_lighting){.width = overview->width, .height = overview->height};
    sigma /= (float)overview->factor;
    float cell = fmaxf(sigma / cell_sigma, 1);
    int width = (int)ceilf((float)overview->share.width / cell);
    int height = (int)ceilf((float)overview->share.height / cell);

    pyramid shares = pyramid_new(&overview->share, width, height);
    pyramid_blur(&shares, sigma / cell);
    bool whole = true;
    for (int c = 0; c < 3; c++) {
        pyramid sums = pyramid_new(&overview->colour[c], width, height);
        pyramid_blur(&sums, sigma / cell);
        out->colour[c] = local_mean(&sums, &shares);
        whole = whole && out->colour[c].values;
        pyramid_release(&sums);
    }
    pyramid_release(&shares);
    return whole ? STELE_OK : stele_fail_memory(err);
}

typedef struct {
    int before, after;
    float along; /* From the one to the other. */
} between;

static between locate(int pixel, float cells_per_pixel, int cells)
{
    float place = ((float)pixel + 0.5F) * cells_per_pixel - 0.5F;
    place = CLAMP(place, 0, (float)(cells - 1));
    int before = (int)place;
    return (between){before, stele_min(before + 1, cells - 1), place - (float)before};
}

static float interpolate(const float *row, between at)
{
    return row[at.before] + at.along * (row[at.after] - row[at.before]);
}

void stele_lighting_add(const stele_lighting *lighting, float times, int y, int x0, int x1,
                        float *rgb)
{
    const stele_plane *grid = lighting->colour;
    float across = (float)grid->width / (float)lighting->width;
    between rows = locate(y, (float)grid->height / (float)lighting->height, grid->height);
    for (int x = x0; x < x1; x++) {
        between columns = locate(x, across, grid->width);
        for (int c = 0; c < 3; c++) {
            float above = interpolate(stele_plane_row(&grid[c], rows.before), columns);
            float below = interpolate(stele_plane_row(&grid[c], rows.after), columns);
            *rgb++ += times * (above + rows.along * (below - above));
        }
    }
}

void stele_lighting_add_over(const stele_lighting *lighting, float times,
                             const stele_region *region, float *rgb)
{
    for (size_t i = 0; i < region->run_count; i++) {
        stele_run run = region->runs[i];
        stele_lighting_add(lighting, times, run.y, run.x0, run.x1, rgb + 3 * run.first);
    }
}

void stele_lighting_release(stele_lighting *lighting)
{
    for (int c = 0; c < 3; c++)
        stele_plane_release(&lighting->colour[c]);
    *lighting = (stele_lighting){0};
}
