#include "engine/fill/tone.h"

#include <math.h>

#include "engine/fill/clear.h"
#include "engine/image/mean.h"

static const float least_share = 0.05F; /* Of clear cells, below which a close mean is weak. */

/* Adds `times` one channel of the lighting to a plane of cells. */
static void add_light(stele_plane *cells, const stele_blank *blank, const stele_lighting *lighting,
                      int channel, float times)
{
    const stele_plane *grid = &lighting->colour[channel];
    stele_frame frame = blank->cells.field->frame;
    stele_box box = blank->cells.box;
    double across = grid->width / (frame.scale * lighting->width);
    double down = grid->height / (frame.scale * lighting->height);
    if (!cells->values) return;
#pragma omp parallel for if (stele_plane_is_large(cells))
    for (int y = 0; y < cells->height; y++) {
        float row = (float)((frame.box.y + box.y + (y + 0.5) * blank->cells.side) * down - 0.5);
        for (int x = 0; x < cells->width; x++) {
            float column =
                (float)((frame.box.x + box.x + (x + 0.5) * blank->cells.side) * across - 0.5);
            stele_plane_row(cells, y)[x] += times * stele_plane_sample(grid, column, row);
        }
    }
}

/* A wide mean of the clear cells, which follows a close one where enough of them are near. So a few
 * odd cells at a broken edge do not colour all that lies past it. */
static stele_plane clear_mean(const stele_blank *blank, const stele_plane *plane)
{
    stele_plane mean = stele_mean_where(plane, &blank->clear, blank->cells.letter_height);
    stele_plane rest = stele_plane_copy(plane);
    stele_plane_add(&rest, -1, &mean);
    stele_plane_replace(&rest, stele_mean_nearby(&rest, &blank->clear,
                                                 STELE_TONE_REACH * blank->cells.letter_height,
                                                 least_share));
    stele_plane_add(&mean, 1, &rest);
    stele_plane_release(&rest);
    return mean;
}

/* The lighting is darkened by ink, and carries that on into a hole. So the mean is taken of the
 * colours themselves. */
bool stele_tone_find(stele_blank *blank, const stele_lighting *lighting)
{
    for (int c = 0; c < 3; c++) {
        stele_plane *tone = &blank->tone[c];
        *tone = stele_cells_reduce(&blank->cells, &blank->cells.field->detail[c]);
        if (lighting) add_light(tone, blank, lighting, c, 1);
        stele_plane_replace(tone, clear_mean(blank, tone));
        if (!tone->values) return false;
        if (lighting) add_light(tone, blank, lighting, c, -1);
    }
    return true;
}
