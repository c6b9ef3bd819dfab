#include "engine/image/window.h"

/* Along the rows, and transposed; so twice covers both ways. */
static stele_plane slide_and_turn(const stele_plane *plane, int reach)
{
    if (!plane->values) return *plane;
    stele_plane out = stele_plane_new(plane->height, plane->width);
    for (int y = 0; out.values && y < plane->height; y++) {
        const float *row = stele_plane_row(plane, y);
        double sum = 0;
        for (int x = -reach; x < plane->width; x++) {
            if (x + reach < plane->width) sum += row[x + reach];
            if (x > reach) sum -= row[x - reach - 1];
            if (x >= 0) stele_plane_row(&out, x)[y] = (float)(sum / (2 * reach + 1));
        }
    }
    return out;
}

stele_plane stele_window_mean(const stele_plane *plane, int across, int down)
{
    stele_plane out = slide_and_turn(plane, across);
    stele_plane_replace(&out, slide_and_turn(&out, down));
    return out;
}

stele_plane stele_window_above(const stele_plane *plane, int across, int down, float least)
{
    stele_plane out = stele_window_mean(plane, across, down);
    for (size_t i = 0; out.values && i < stele_plane_area(&out); i++)
        out.values[i] = out.values[i] > least;
    return out;
}
