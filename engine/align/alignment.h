/* Where a reading's signs are on a field, and what became of each. */
#ifndef STELE_ENGINE_ALIGN_ALIGNMENT_H
#define STELE_ENGINE_ALIGN_ALIGNMENT_H

#include "engine/text/reading.h"
#include "kernels/region.h"

typedef enum {
    STELE_FIT_ABSENT, /* The photograph does not show this line. */
    STELE_FIT_POOR,   /* The reading does not fit here, so nothing may be drawn from it. */
    STELE_FIT_GOOD,
} stele_line_fit;

typedef enum {
    STELE_SIGHT_NONE,   /* The box is empty. */
    STELE_SIGHT_HIDDEN, /* Under the damage: the box is only where its neighbours leave room. */
    STELE_SIGHT_SEEN,   /* Enough of it shows to say where it is. */
    STELE_SIGHT_PINNED, /* The user gave its box. */
} stele_sight;

typedef struct {
    stele_sight sight;
    stele_box box; /* In the field's pixels. */
    float quality; /* How fit it is to be copied, from 0 to 1. BT1 is 1. */
    bool disputed; /* The search would rather have read another letter there. */
} stele_place;

typedef struct {
    stele_place *places;  /* One for each of the reading's signs. */
    stele_line_fit *fits; /* One for each of its lines. */
} stele_alignment;

#endif
