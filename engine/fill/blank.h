/* Where a field's face is blank, and what it is like there. */
#ifndef STELE_ENGINE_FILL_BLANK_H
#define STELE_ENGINE_FILL_BLANK_H

#include "engine/fill/cells.h"

/* Its planes have a value for each cell. */
typedef struct {
    stele_cells cells;
    stele_plane damage;  /* 1 where any pixel is damaged, else 0. */
    stele_plane clear;   /* From 0 to 1: how surely a cell is intact and blank. */
    size_t clear_count;  /* The cells where it is 1. If none, the planes below are absent. */
    stele_plane tone[3]; /* The smooth mean of the clear cells' detail, carried on everywhere. */
    stele_plane base[3]; /* What a copy leaves behind: that tone, and any excess of relief. */
    stele_plane relief;  /* Grey detail less the tone. */
    /* The clear cells' finest grain, above 0: within a patch, and within a letter or two. */
    stele_plane grain, grain_around;
    /* How much longer the surface's features are across than down, as its fibres make them. */
    float stretch;
} stele_blank;

/* `lighting` is what was taken from the field. It may be NULL, and the tone then holds only on the
 * clear cells. false when memory ran out. Always release *out. */
bool stele_blank_find(stele_blank *out, stele_cells cells, const stele_lighting *lighting);

/* Accepts all zero, and leaves it so. */
void stele_blank_release(stele_blank *blank);

#endif
