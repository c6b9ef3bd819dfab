#include "engine/fill/cells.h"

#include <math.h>

#include "kernels/integers.h"

static const float cells_in_letter = 40;
/* Smaller letters are taken to be this high, since a stroke is no thinner than a pixel. */
static const float least_height = 20;

stele_cells stele_cells_over(const stele_field *field, stele_box box, float letter_height)
{
    int side = stele_max((int)lroundf(letter_height / cells_in_letter), 1);
    return (stele_cells){field, box, side, fmaxf(letter_height, least_height) / (float)side};
}

stele_plane stele_cells_reduce(const stele_cells *cells, const stele_plane *plane)
{
    stele_box box = cells->box;
    int side = cells->side;
    stele_plane out =
        stele_plane_new(stele_ceil_div(box.width, side), stele_ceil_div(box.height, side));
    for (int y = 0; out.values && y < box.height; y++) {
        const float *pixels = stele_plane_row(plane, box.y + y) + box.x;
        float *means = stele_plane_row(&out, y / side);
        int rows = stele_min(side, box.height - y / side * side);
        for (int x = 0; x < out.width; x++) {
            int columns = stele_min(side, box.width - x * side);
            float sum = 0;
            for (int i = 0; i < columns; i++)
                sum += *pixels++;
            means[x] += sum / (float)(rows * columns);
        }
    }
    return out;
}
