/* What an edition says stands, or stood, on the object. */
#ifndef STELE_ENGINE_TEXT_READING_H
#define STELE_ENGINE_TEXT_READING_H

#include <stdint.h>

#include "engine/error.h"
#include "engine/file.h"

typedef enum {
    STELE_SIGN_LETTER,
    STELE_SIGN_SYMBOL, /* Takes room and is never drawn: an interpunct, a leaf, a numeral sign. */
    STELE_SIGN_GAP,    /* Lost, and not supplied. */
    STELE_SIGN_ILLEGIBLE, /* Traces that the editor could not read. */
    STELE_SIGN_VACAT,
} stele_sign_kind;

typedef struct {
    stele_sign_kind kind;
    /* A letter, folded: a capital with no accent, V for U, and U+03A3 for every sigma. */
    uint32_t letter;
    int extent;     /* Of the last three kinds, in letters; 0 where unknown. */
    bool lost;      /* In square brackets. */
    bool doubtful;  /* Supplied with a query. */
    bool unclear;   /* Underdotted. */
    bool erased;    /* In antiquity. */
    bool ligatured; /* Shares room with the next sign. */
    bool off_line;  /* Added above or below. */
    bool word_ends; /* The edition has a space after it, so the object may have an interpunct. */
} stele_sign;

typedef struct {
    char number[16]; /* The edition's own. */
    int part;        /* Which of the edition's text parts it is in, from 0. */
    int first, count;
} stele_reading_line;

typedef struct {
    stele_sign *signs;
    int sign_count;
    stele_reading_line *lines;
    int line_count;
    char **warnings; /* What was not understood, each with its line in the file. */
    int warning_count;
} stele_reading;

/* Leiden, Leiden+ or EpiDoc. Always release *out. */
stele_status stele_reading_load(stele_reading *out, const stele_file *file, stele_error *err);

/* Accepts all zero, and leaves it so. */
void stele_reading_release(stele_reading *reading);

#endif
