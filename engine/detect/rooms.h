/* The room that an aligned reading leaves for the letters that cannot be seen. */
#ifndef STELE_ENGINE_DETECT_ROOMS_H
#define STELE_ENGINE_DETECT_ROOMS_H

#include "engine/align/alignment.h"

typedef struct {
    stele_box box; /* In the alignment's pixels. Empty where the line was not found. */
    bool seen;     /* The box is where the letter shows, not where it is reckoned to be. */
    bool exact;    /* It is in a run of lost signs alone, with a letter showing at each end. */
} stele_room;

static inline bool stele_sign_is_gone(const stele_sign *sign)
{
    return sign->kind == STELE_SIGN_GAP || (sign->lost && sign->kind != STELE_SIGN_VACAT);
}

/* One for each of the reading's signs, for g_free. Unseen signs share the space between the letters
 * that show, or go on from the last of those at the line's own pitch. */
stele_room *stele_rooms_find(const stele_reading *reading, const stele_alignment *alignment);

#endif
