/* The best way to lay one line of a reading along a ribbon (Viterbi). */
#ifndef STELE_ENGINE_ALIGN_PATH_H
#define STELE_ENGINE_ALIGN_PATH_H

#include "engine/align/ribbon.h"
#include "engine/text/reading.h"

/* Where one sign went. It has no advance if it is no letter, or was not laid. */
typedef struct {
    int left, advance; /* Columns. */
    int skeleton, rung;
    float gain;
    bool omitted; /* The letters on each side of it leave it no place. */
} stele_step;

/* Some signs in a row: one line of a reading, or all that are sought. */
typedef struct {
    const stele_sign *signs;
    const stele_point *pins; /* NULL, or each one's middle on the page; x is NaN if unknown. */
    int count;
} stele_passage;

/* Whether it is a letter that can be looked for, and that the editor saw. */
bool stele_sign_should_show(const stele_sign *sign);

/* How many of its signs should. */
int stele_passage_showing(stele_passage passage);

/* The line may begin before the ribbon's writing and end after it, and either may have a letter
 * that the other lacks, each at a cost. steps is NULL, or has room for each sign. Returns the gain
 * over laying no letter at all, or NaN when memory ran out. */
float stele_path_find(stele_step *steps, const stele_ribbon *ribbon, stele_passage passage);

#endif
