/* The many ways in which Leiden editions print a stretch without letters. */
#ifndef STELE_ENGINE_TEXT_STRETCH_H
#define STELE_ENGINE_TEXT_STRETCH_H

#include "engine/text/cursor.h"

#define STELE_DASHES "-‐‒–—―−"

typedef struct {
    int dots, dashes;
    int extent; /* In letters; 0 where unknown. */
} stele_stretch;

/* Passes dots, dashes and an estimate, as in `. . .`, `---` or `- - ca. 5 - -`. */
bool stele_stretch_take(stele_stretch *out, stele_cursor *at);

/* Passes `vacat`, `vac. 3` or `(vac.)`; among Greek words also `v` and `vv`. */
bool stele_vacat_take(int *extent, stele_cursor *at, bool in_greek);

/* Passes the name of a symbol: `((centuria))`, or a whole Greek word such as `(ἔτους)`. */
bool stele_symbol_take(stele_cursor *at);

/* A first line that cites something, as `IRT 441` does, ends in a colon, or comes before line 1. */
bool stele_title_take(stele_cursor *at);

#endif
