#include "engine/picture/lighting.h"

#include "engine/image/mean.h"
#include "kernels/integers.h"

stele_status stele_lighting_measure(stele_lighting *out, const stele_overview *overview,
                                    float sigma, stele_error *err)
{
    *out = (stele_lighting){.width = overview->width, .height = overview->height};
    sigma /= (float)overview->factor;
    bool whole = true;
    for (int c = 0; c < 3; c++) {
        out->colour[c] = stele_mean_grid(&overview->colour[c], &overview->share, sigma);
        whole = whole && out->colour[c].values;
    }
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

/* Of one column of the grid. */
static float interpolate(const stele_plane *grid, between rows, int column)
{
    float above = stele_plane_row(grid, rows.before)[column];
    return above + rows.along * (stele_plane_row(grid, rows.after)[column] - above);
}

void stele_lighting_add(const stele_lighting *lighting, float times, int y, int x0, int x1,
                        float *rgb)
{
    const stele_plane *grid = lighting->colour;
    float across = (float)grid->width / (float)lighting->width, left[3] = {0}, rise[3] = {0};
    between rows = locate(y, (float)grid->height / (float)lighting->height, grid->height);
    for (int x = x0, cell = -1; x < x1; x++) {
        between columns = locate(x, across, grid->width);
        for (int c = 0; columns.before != cell && c < 3; c++) {
            left[c] = times * interpolate(&grid[c], rows, columns.before);
            rise[c] = times * interpolate(&grid[c], rows, columns.after) - left[c];
        }
        cell = columns.before;
        for (int c = 0; c < 3; c++)
            *rgb++ += left[c] + columns.along * rise[c];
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
