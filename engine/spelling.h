/* Names in messages: what a mistyped one was meant to be, and lists of them. */
#ifndef STELE_ENGINE_SPELLING_H
#define STELE_ENGINE_SPELLING_H

#include <glib.h>

typedef struct {
    const char *typed;
    const char *nearest; /* Start it at NULL; it stays so until a name is close enough. */
    int distance;
} stele_spelling;

/* Borrows name. */
void stele_spelling_consider(stele_spelling *spelling, const char *name);

/* "a, b or c", of at least one word. The caller frees it with g_free. */
char *stele_spell_alternatives(const GPtrArray *words);

#endif
