/* What an OCR model learns from: the runs of a reading's letters that were found on a picture. */
#ifndef STELE_ENGINE_OCR_SPECIMENS_H
#define STELE_ENGINE_OCR_SPECIMENS_H

#include <glib.h>

#include "engine/hash.h"
#include "engine/letters/excerpts.h"
#include "engine/request.h"
#include "engine/watch.h"

enum { STELE_PHRASE_SHORTEST = 3, STELE_PHRASE_LONGEST = 16 };

/* Neighbouring letters, with nothing between them but spaces and interpuncts. */
typedef struct {
    /* Level, two letters deep and at an excerpt's scale, but otherwise as the sheet has them. */
    stele_plane grey, damage;
    struct {
        uint32_t letter;
        float left, right; /* Its columns, with its share of the room on each side. */
    } letters[STELE_PHRASE_LONGEST];
    int count;
    bool opens, closes; /* Whether its line has no writing before it, and none after. */
} stele_phrase;

/* One picture's. */
typedef struct {
    GArray *phrases; /* Of stele_phrase. */
    int letters;
    char reading[STELE_HASH_SIZE]; /* The same for every photograph of one transcription. */
} stele_specimen;

/* Aligns the request's transcription with its image. It may find nothing. Always release *out. */
stele_status stele_specimen_take(stele_specimen *out, const stele_request *request,
                                 const stele_watch *watch, stele_error *err);

void stele_specimen_release(stele_specimen *specimen);

/* An array that releases its specimens. */
GArray *stele_specimens_new(void);

/* All their letters, in UTF-8. For g_free. */
char *stele_specimens_text(const stele_specimen *specimens, unsigned count);

#endif
