/* The letters that are fit to be copied. */
#ifndef STELE_ENGINE_GLYPHS_DICTIONARY_H
#define STELE_ENGINE_GLYPHS_DICTIONARY_H

#include "engine/glyphs/layout.h"

enum { STELE_MOST_FELLOWS = 12 }; /* A glyph's fellows are those of the same letter. */

typedef struct {
    uint32_t letter;
    int field;
    stele_box box;
    float width; /* Of the letter, which its box may exceed. */
    float line_height;
    float drop;        /* Of its middle below its line's, in line heights. */
    stele_plane marks; /* Centred, and normalised. */
    float strength;    /* The norm that its letter's marks usually have on the object. */
    float skew[2];     /* As its cutout's: which way its light falls. */
    bool spotted;      /* As its label is. */
    float merit;       /* How typical and how clean it is: about 0 to 1. */
} stele_glyph;

typedef struct {
    stele_glyph *glyphs; /* Those of one letter are together, and the best is first. */
    int count;
} stele_dictionary;

/* Always release *out. */
stele_status stele_dictionary_build(stele_dictionary *out, const stele_text_layout *layout,
                                    const stele_glyph_task *task, stele_error *err);

void stele_dictionary_release(stele_dictionary *dictionary);

/* A letter's glyphs, borrowed; there may be none. */
stele_dictionary stele_dictionary_find(const stele_dictionary *dictionary, uint32_t letter);

/* Sets the marks, strength and merit of a glyph that has the rest. false when memory ran out;
 * else the caller releases the marks. */
bool stele_glyph_cut(stele_glyph *glyph, const stele_fields *fields);

#endif
