/* Letter widths read by OCR from a picture and its exemplars, and the layer weights they give. */
#ifndef STELE_ENGINE_LETTERS_WIDTHS_H
#define STELE_ENGINE_LETTERS_WIDTHS_H

#include "engine/letters/excerpts.h"
#include "engine/letters/fit.h"
#include "engine/text/ocr.h"
#include "engine/watch.h"

enum { STELE_WIDTHS_MOST = 512 };

/* Plain data: nothing to free. */
typedef struct {
    const char *source;                 /* Static: "ocr", "boxes" or "alignment". */
    char language[STELE_LANGUAGE_SIZE]; /* As given, or as chosen; empty without OCR. */
    int count;
    double widths[STELE_WIDTHS_MOST]; /* One for each letter, in the picture's pixels. */
    stele_width_fit fit;
} stele_letter_widths;

/* The picture is the first sheet. language is a Tesseract model's name, or NULL or empty to choose
 * between Latin and Greek. Finding no letters is no failure: result->fit then says so.
 * It reads STELE_EXCERPTS_MOST short stretches, however many and large the sheets. */
stele_status stele_widths_read(stele_letter_widths *result, const stele_sheet *sheets, int count,
                               const char *language, const stele_watch *watch, stele_error *err);

#endif
