#include "engine/image/window.h"

#include <stdlib.h>

#include "kernels/vectorised.h"

STELE_VECTORISED static void add_row(double *restrict sums, const stele_plane *plane, int y,
                                     double sign)
{
    if (y < 0 || y >= plane->height) return;
    const float *row = stele_plane_row(plane, y);
    for (int x = 0; x < plane->width; x++)
        sums[x] += sign * row[x];
}

stele_plane stele_window_mean(const stele_plane *plane, int across, int down)
{
    if (!plane->values) return *plane;
    int span = 2 * across + 1;
    /* Each column's sum over the window's rows, with zeros past both ends. */
    double *padded = calloc((size_t)plane->width + (size_t)span, sizeof *padded);
    if (!padded) return (stele_plane){0};
    double *sums = padded + across + 1, share = 1 / ((double)span * (2 * down + 1));
    stele_plane out = stele_plane_unset(plane->width, plane->height);
    for (int y = 0; y < down; y++)
        add_row(sums, plane, y, 1);
    for (int y = 0; out.values && y < out.height; y++) {
        add_row(sums, plane, y + down, 1);
        add_row(sums, plane, y - down - 1, -1);
        double sum = 0;
        for (int x = 0; x < across; x++)
            sum += sums[x];
        for (int x = 0; x < out.width; x++) {
            sum += padded[x + span] - padded[x];
            stele_plane_row(&out, y)[x] = (float)(sum * share);
        }
    }
    free(padded);
    return out;
}

stele_plane stele_window_above(const stele_plane *plane, int across, int down, float least)
{
    return stele_plane_threshold(stele_window_mean(plane, across, down), least);
}
