/* Where a field's face is blank, and what it is like there. */
#ifndef STELE_ENGINE_FILL_BLANK_H
#define STELE_ENGINE_FILL_BLANK_H

#include <stdbool.h>

#include "engine/object/field.h"

/* Planes of square cells, which are small enough to show a thin stroke. */
typedef struct {
    const stele_field *field; /* Borrowed. */
    int cell;                 /* The field's pixels along a cell's side. */
    float letter_height;      /* In cells. */
    stele_plane damage;       /* 1 where any pixel is damaged, else 0. */
    /* 0 on and beside any stroke-sized mark, and off the intact face; it rises to 1 further off. */
    stele_plane clear;
    size_t clear_count;  /* The cells where it is 1. If none, the planes below are absent. */
    stele_plane tone[3]; /* The smooth mean of the clear cells' detail, carried on everywhere. */
    stele_plane relief;  /* Grey detail less that tone. */
    stele_plane grain;   /* The logarithm of how rough the clear cells nearby are. */
    /* How much longer the surface's features are across than down, as its fibres make them. */
    float stretch;
} stele_blank;

/* `lighting` is what was taken from the field; without it the tone holds only on the clear cells.
 * letter_height is in the field's pixels. false when memory ran out. Always release *out. */
bool stele_blank_find(stele_blank *out, const stele_field *field, const stele_lighting *lighting,
                      float letter_height);

/* Accepts all zero, and leaves it so. */
void stele_blank_release(stele_blank *blank);

#endif
