/* Means over a sliding rectangle, and the erosion and dilation that follow from them. */
#ifndef STELE_ENGINE_IMAGE_WINDOW_H
#define STELE_ENGINE_IMAGE_WINDOW_H

#include "engine/image/plane.h"

/* The mean of the values up to `across` and `down` pixels away, taking those past an edge as 0.
 * Its cost does not grow with the rectangle. */
stele_plane stele_window_mean(const stele_plane *plane, int across, int down);

/* 1 where that mean is above `least`, else 0. */
stele_plane stele_window_above(const stele_plane *plane, int across, int down, float least);

#endif
