/* The written face: the surface that carries the writing, apart from backdrop, holes that show it,
 * rulers, modern infill, broken sides and neighbouring stones. */
#ifndef STELE_ENGINE_OBJECT_FACE_H
#define STELE_ENGINE_OBJECT_FACE_H

#include "engine/picture/overview.h"

/* A plane of the overview's size, which the caller owns: 1 on the face, else 0. Cells in which
 * nothing was counted are 1, and so is every cell where no writing is found; so some counted cell
 * always is. letter_height is in the picture's pixels. Values are NULL when memory ran out. */
stele_plane stele_face_find(const stele_overview *overview, float letter_height);

#endif
