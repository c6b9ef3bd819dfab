/* An inscribed limestone slab, as relief and colour before any light falls on it. */
#ifndef STELE_SAMPLE_STONE_H
#define STELE_SAMPLE_STONE_H

#include "engine/image/plane.h"

enum { FINENESS = 2 }; /* A stone's pixels for each of its photograph's, along a side. */

typedef struct {
    int width, height;        /* Of the photograph. */
    bool whole;               /* Show the slab's edges and what lies behind, not just its face. */
    const char *const *lines; /* In Leiden, ending with NULL. */
    int seed;
} stone_design;

typedef struct {
    stele_plane cuts;   /* The letters' depth, which `relief` includes. */
    stele_plane relief; /* Height, in the stone's pixels. */
    stele_plane tone;   /* Reflectance, from 0 to 1. */
    stele_plane rust;   /* From grey at 0 to ochre at 1. */
} stone;

/* The caller releases it. */
stone stone_carve(const stone_design *design);

void stone_release(stone *slab);

/* Ends the program if memory ran out, and otherwise returns its argument. */
stele_plane must(stele_plane plane);

#endif
