#include "engine/fill/support.h"

#include <math.h>

#include "engine/image/window.h"

/* The least room that hides a letter, as reaches from its middle: a narrow one, and the telling
 * part of a wide one. */
static const struct {
    int across, down;
} rooms[] = {{4, 13}, {8, 8}};

enum { FRINGE = 4 }; /* The ragged edge of a hole, which no rectangle reaches. */

stele_plane stele_support_measure(const stele_plane *lost)
{
    stele_plane support = stele_plane_new(lost->width, lost->height);
    for (size_t i = 0; support.values && i < stele_plane_area(lost); i++)
        support.values[i] = 1;
    for (size_t r = 0; r < G_N_ELEMENTS(rooms); r++) {
        int across = rooms[r].across, down = rooms[r].down;
        stele_plane hole = stele_window_above(lost, across, down, 0.98F);
        stele_plane_replace(&hole,
                            stele_window_above(&hole, across + FRINGE, down + FRINGE, 1e-4F));
        if (!hole.values) stele_plane_release(&support);
        for (size_t i = 0; support.values && i < stele_plane_area(lost); i++)
            support.values[i] *= 1 - hole.values[i];
        stele_plane_release(&hole);
    }
    stele_plane_replace(&support, stele_window_mean(&support, 1, 1));
    return support;
}
