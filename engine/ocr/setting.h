/* Lines to train on, set from specimens: stretches of real ones, and new ones of the same glyphs.
 */
#ifndef STELE_ENGINE_OCR_SETTING_H
#define STELE_ENGINE_OCR_SETTING_H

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
} stele_setter;

/* Borrows the specimens: one at least, and none without letters. */
void stele_setter_start(stele_setter *setter, const GArray *specimens, uint64_t seed);
void stele_setter_release(stele_setter *setter);

/* The next line, prepared as those are that jobs read; its letters are appended to `text`. The
 * caller owns the plane, which has no values if memory ran out. */
stele_plane stele_setter_next(stele_setter *setter, GString *text);

#endif
