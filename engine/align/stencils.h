/* The grooves that each letter should have, at a ladder of widths. A rung is one of those. */
#ifndef STELE_ENGINE_ALIGN_STENCILS_H
#define STELE_ENGINE_ALIGN_STENCILS_H

#include "engine/align/grooves.h"
#include "engine/align/skeletons.h"
#include "engine/text/alphabet.h"

enum {
    STELE_RUNGS = 12,
    STELE_STENCIL_MARGIN = 1, /* Cells around a letter's own, on every side. */
};

#define STELE_RUNG_RATIO 1.17F

/* Which letters are looked for: whole alphabets, so that each letter has rivals. */
typedef struct {
    bool skeletons[STELE_SKELETONS];
} stele_repertoire;

void stele_repertoire_add(stele_repertoire *repertoire, stele_script script);

typedef struct {
    int height;                                         /* Of a letter, in cells. */
    stele_plane drawings[STELE_SKELETONS][STELE_RUNGS]; /* All zero where not drawn. */
} stele_stencils;

/* How much wider than its skeleton a letter on this rung is. */
float stele_rung_stretch(float rung);

/* The cells that a letter takes along its line. */
static inline int stele_stencil_advance(const stele_plane *drawing)
{
    return drawing->width - 2 * STELE_STENCIL_MARGIN;
}

static inline int stele_stencil_rows(const stele_stencils *stencils)
{
    return stencils->height + 2 * STELE_STENCIL_MARGIN;
}

/* false when memory ran out. Always release *out. */
bool stele_stencils_draw(stele_stencils *out, const stele_repertoire *repertoire, int height);

/* Zeroes a drawing's faintest values, which cost time and tell nothing. */
void stele_stencil_trim(stele_plane *drawing);

/* Accepts all zero, and leaves it so. */
void stele_stencils_release(stele_stencils *stencils);

#endif
