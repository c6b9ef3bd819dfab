/* Normalised correlation of a drawing with grooves: up to 1, and about 0 on blank surface. */
#ifndef STELE_ENGINE_ALIGN_MATCH_H
#define STELE_ENGINE_ALIGN_MATCH_H

#include "engine/align/grooves.h"

/* With a patch of the drawing's size. */
float stele_match_patch(const stele_plane *drawing, const stele_plane *patch);

/* What drawings of one height share as they slide over some grooves. */
typedef struct {
    const stele_plane *grooves;
    int top;                   /* The highest row at which a drawing begins. */
    stele_plane sums, squares; /* For each such row: running along all that a drawing covers. */
} stele_slide;

/* Drawings of `rows` rows begin at `tops` rows, from `top` down. Borrows the grooves. false when
 * memory ran out. Always release *slide. */
bool stele_slide_begin(stele_slide *slide, const stele_plane *grooves, int rows, int top, int tops);

/* `matches` has the grooves' width, and a row for each top. Its values go by the drawing's left
 * edge, and are 0 where the drawing would pass the end. */
void stele_slide_match(stele_plane *matches, const stele_slide *slide, const stele_plane *drawing);

void stele_slide_release(stele_slide *slide);

#endif
