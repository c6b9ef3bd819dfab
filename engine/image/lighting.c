#include "engine/image/lighting.h"

#include <math.h>

#include "kernels/integers.h"

/* The grid is as coarse as this sigma, in cells, allows. */
static const float cell_sigma = 3;
/* Where less than this share of a neighbourhood was counted, a wider mean makes up the rest. The
 * coarse levels ask for more, which spreads the change across a hole evenly. */
static const float least_share = 0.02F, least_coarse_share = 0.5F;

/* A smoothed plane and ever smaller copies of it, down to a single cell. */
typedef struct {
    stele_plane level[24];
    int count;
} pyramid;

static pyramid pyramid_new(const stele_plane *plane, float sigma)
{
    float cell = fmaxf(sigma / cell_sigma, 1);
    int width = (int)ceilf((float)plane->width / cell);
    int height = (int)ceilf((float)plane->height / cell);
    pyramid out = {.level = {stele_plane_resize(plane, width, height)}, .count = 1};
    stele_plane_replace(&out.level[0], stele_plane_blur(&out.level[0], sigma / cell));
    for (; width > 1 || height > 1; out.count++) {
        width = stele_ceil_div(width, 2);
        height = stele_ceil_div(height, 2);
        out.level[out.count] = stele_plane_resize(&out.level[out.count - 1], width, height);
    }
    return out;
}

static void pyramid_release(pyramid *planes)
{
    for (int i = 0; i < planes->count; i++)
        stele_plane_release(&planes->level[i]);
}

/* Replaces a wider mean with sum / share, but leans on it wherever share is below `enough`. */
static void refine(stele_plane *mean, const stele_plane *sum, const stele_plane *share,
                   float enough)
{
    if (!sum->values || !share->values) {
        stele_plane_release(mean);
        return;
    }
    stele_plane_replace(mean, stele_plane_resize(mean, sum->width, sum->height));
    for (size_t i = 0; mean->values && i < stele_plane_area(mean); i++) {
        float lean = fmaxf(enough - share->values[i], 0);
        mean->values[i] = (sum->values[i] + lean * mean->values[i]) / (share->values[i] + lean);
    }
}

/* From the mean of the whole picture to the finest, each filling the next one's holes. */
static stele_plane local_mean(const pyramid *sums, const pyramid *shares)
{
    stele_plane mean = stele_plane_new(1, 1);
    for (int top = sums->count - 1, i = top; i >= 0; i--) {
        float enough = i == top ? 0 : i == 0 ? least_share : least_coarse_share;
        refine(&mean, &sums->level[i], &shares->level[i], enough);
    }
    return mean;
}

stele_status stele_lighting_measure(stele_lighting *out, const stele_overview *overview,
                                    float sigma, stele_error *err)
{
    *out = (stele_lighting){.width = overview->width, .height = overview->height};
    sigma /= (float)overview->factor;
    pyramid shares = pyramid_new(&overview->share, sigma);
    bool whole = true;
    for (int c = 0; c < 3; c++) {
        pyramid sums = pyramid_new(&overview->colour[c], sigma);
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
