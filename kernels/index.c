#include "kernels/index.h"

#include <stdlib.h>

#include "kernels/integers.h"

static void mark(int *line, const stele_region *region, size_t first_row, int y, int x0, int x1)
{
    for (size_t i = stele_region_seek(region, x0, y);
         i < region->run_count && region->runs[i].y == y && region->runs[i].x0 < x1; i++) {
        stele_run run = region->runs[i];
        int origin = (int)(first_row + run.first) - run.x0;
        for (int x = stele_max(run.x0, x0), end = stele_min(run.x1, x1); x < end; x++)
            line[x - x0] = origin + x;
    }
}

/* The rows of positions x0 to x1 - 1 on line y. */
static void fill_line(int *line, stele_layout layout, int y, int x0, int x1)
{
    for (int x = x0; x < x1; x++)
        line[x - x0] = -1;
    mark(line, layout.live, 0, y, x0, x1);
    if (layout.fixed) mark(line, layout.fixed, layout.live->area, y, x0, x1);
}

/* Runs are taken a piece at a time, so that their lines fit on the stack. */
enum { PIECE = 256, MOST_SIDE = 6 };

static inline void index_piece(int *table, stele_layout layout, stele_run piece, int edge, int side)
{
    int lines[MOST_SIDE][PIECE * MOST_SIDE], halo = (side - edge) / 2;
    for (int y = 0; y < side; y++)
        fill_line(lines[y], layout, piece.y * edge - halo + y, piece.x0 * edge - halo,
                  piece.x1 * edge + halo);
    for (int tile = 0; tile < piece.x1 - piece.x0; tile++)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                *table++ = lines[y][tile * edge + x];
}

int *stele_index_tiles(stele_layout layout, const stele_region *tiles, int edge, int halo)
{
    int side = edge + 2 * halo;
    size_t each = (size_t)side * (size_t)side;
    if (!tiles || !layout.live || side > MOST_SIDE) return NULL;
    int *table = malloc((tiles->area * each + 1) * sizeof *table);
    for (size_t i = 0; table && i < tiles->run_count; i++) {
        stele_run run = tiles->runs[i];
        for (int x = run.x0; x < run.x1; x += PIECE) {
            stele_run piece = {.y = run.y, .x0 = x, .x1 = stele_min(x + PIECE, run.x1)};
            int *entries = table + (run.first + (size_t)(x - run.x0)) * each;
            /* The commonest and largest table gets a copy with constant bounds. */
            if (edge == 1 && side == 3)
                index_piece(entries, layout, piece, 1, 3);
            else
                index_piece(entries, layout, piece, edge, side);
        }
    }
    return table;
}

int *stele_index_parents(stele_layout layout, const stele_region *fine)
{
    int *table = fine ? malloc((fine->area + 1) * sizeof *table) : NULL;
    for (size_t i = 0; table && i < fine->run_count; i++) {
        stele_run run = fine->runs[i];
        int *entries = table + run.first;
        fill_line(entries, layout, run.y / 2, run.x0 / 2, stele_ceil_div(run.x1, 2));
        /* Spread from the right, so that no entry is overwritten before it is read. */
        for (int x = run.x1 - 1; x >= run.x0; x--)
            entries[x - run.x0] = entries[x / 2 - run.x0 / 2];
    }
    return table;
}
