/* Which way a picture's strokes run, and how strongly, cell by cell. Light, shadow and ink all
 * give the same answer, so letters can be compared with plain drawings. */
#ifndef STELE_ENGINE_ALIGN_GROOVES_H
#define STELE_ENGINE_ALIGN_GROOVES_H

#include "engine/image/plane.h"

enum {
    STELE_DIRECTIONS = 6,
    STELE_LEVEL = 3, /* The direction of a bar. */
    STELE_CELL = 2,  /* Pixels. */
};

/* A plane of cells, in which each row of them takes STELE_DIRECTIONS rows. `trust` is NULL, or
 * weighs each pixel. The caller owns the result. */
stele_plane stele_grooves_trace(const stele_plane *grey, const stele_plane *trust);

/* Takes out fibres and tool marks, and makes faint writing as strong as bold. The height is in
 * cells. false when memory ran out. */
bool stele_grooves_level(stele_plane *grooves, int letter_height);

static inline int stele_grooves_rows(const stele_plane *grooves)
{
    return grooves->height / STELE_DIRECTIONS;
}

/* Where a patch lies on some grooves, in their cells. */
typedef struct {
    float x, y;           /* Its middle. The first cell's own is at 0.5. */
    float step_x, step_y; /* From one of its cells to the next. */
    float slant;          /* To the right, for each of its rows upward. */
} stele_pose;

void stele_grooves_sample(stele_plane *patch, const stele_plane *grooves, stele_pose pose);

#endif
