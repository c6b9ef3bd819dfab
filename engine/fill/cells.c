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
    if (!out.values) return out;
#pragma omp parallel for if (stele_plane_is_large(plane))
    for (int y = 0; y < out.height; y++) {
        float *means = stele_plane_row(&out, y);
        int rows = stele_min(side, box.height - y * side);
        for (int row = 0; row < rows; row++) {
            const float *pixels = stele_plane_row(plane, box.y + y * side + row) + box.x;
            for (int column = 0; column < stele_min(side, box.width); column++)
                for (int x = 0; x < stele_ceil_div(box.width - column, side); x++)
                    means[x] += pixels[x * side + column];
        }
        for (int x = 0; x < out.width; x++)
            means[x] /= (float)(rows * stele_min(side, box.width - x * side));
    }
    return out;
}
