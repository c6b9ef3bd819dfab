/* Lines to train on: stretches of the specimens' own, and new ones of the same glyphs. */
#ifndef STELE_ENGINE_OCR_SYNTHESIS_H
#define STELE_ENGINE_OCR_SYNTHESIS_H

#include "engine/ocr/specimens.h"
#include "engine/random.h"
#include "engine/text/alphabet.h"

typedef struct {
    const GArray *specimens;
    stele_script script; /* A look-alike from the other script is taught as this one's letter. */
    char *alphabet;      /* The letters that are taught, in UTF-8. */
    GHashTable *found;   /* How often each of them was found. */
    int most_letters;    /* Of any specimen. */
    stele_random random;
} stele_line_maker;

/* Borrows the specimens: one at least, and none without letters. */
void stele_line_maker_start(stele_line_maker *maker, const GArray *specimens, uint64_t seed);
void stele_line_maker_release(stele_line_maker *maker);

/* The next line, prepared as those are that jobs read; its letters are appended to `text`. The
 * caller owns the plane, which has no values if memory ran out. */
stele_plane stele_line_maker_next(stele_line_maker *maker, GString *text);

#endif
