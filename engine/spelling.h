/* What a mistyped name was meant to be. */
#ifndef STELE_ENGINE_SPELLING_H
#define STELE_ENGINE_SPELLING_H

typedef struct {
    const char *typed;
    const char *nearest; /* Start it at NULL; it stays so until a name is close enough. */
    int distance;
} stele_spelling;

/* Borrows name. */
void stele_spelling_consider(stele_spelling *spelling, const char *name);

#endif
