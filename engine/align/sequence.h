/* One row of boxes against one line of a reading: a local alignment that heeds the room between
 * the boxes as well as their letters. */
#ifndef STELE_ENGINE_ALIGN_SEQUENCE_H
#define STELE_ENGINE_ALIGN_SEQUENCE_H

#include "engine/align/rows.h"

typedef struct {
    float score;    /* About the number of letters that agree, less what disagrees. */
    bool ambiguous; /* The row would do as well at another place in the line. */
} stele_agreement;

/* Unless it is NULL, sign_of gets each of the row's labels' index in signs, or -1. */
stele_agreement stele_sequence_match(int *sign_of, stele_row row, const stele_sign *signs,
                                     int sign_count);

#endif
