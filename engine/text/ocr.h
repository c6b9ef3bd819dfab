/* Tesseract, loaded on first use, reading one line at a time. */
#ifndef STELE_ENGINE_TEXT_OCR_H
#define STELE_ENGINE_TEXT_OCR_H

#include <stdint.h>

#include "engine/error.h"
#include "engine/image/plane.h"
#include "engine/text/alphabet.h"

enum { STELE_LANGUAGE_SIZE = 32, STELE_OCR_MOST_BOXES = 256 };

typedef struct stele_ocr stele_ocr;

/* Around one sign: unspaced writing would make a whole line one word. */
typedef struct {
    int left, right;  /* right is past the end. */
    uint32_t letter;  /* Its code point, or 0 for punctuation and digits. */
    float confidence; /* A probability. */
} stele_ocr_box;

typedef struct {
    stele_ocr_box boxes[STELE_OCR_MOST_BOXES];
    int count;
} stele_ocr_line;

/* The name of Tesseract's own model for a script. */
static inline const char *stele_ocr_stock(stele_script script)
{
    return script == STELE_SCRIPT_GREEK ? "grc" : "lat";
}

/* Where the model that `stele train ocr` made under this name is, or would be. For g_free(). */
char *stele_ocr_trained_path(const char *name);

/* language is a model's name and never a path, as the option of that name ensures. A trained model
 * comes before one of Tesseract's.
 * On success the caller owns *out; on failure *out is NULL. Use it from one thread at a time. */
stele_status stele_ocr_open(stele_ocr **out, const char *language, stele_error *err);

/* Static; NULL unless this process has loaded Tesseract. */
const char *stele_ocr_version(void);

/* Accepts NULL. */
void stele_ocr_close(stele_ocr *ocr);

/* A line's value, from 0 to 1, as Tesseract is given it. */
unsigned char stele_ocr_level(float value);

/* picture is one level line of dark letters on a light ground, from 0 to 1. */
stele_status stele_ocr_read(stele_ocr_line *line, stele_ocr *ocr, const stele_plane *picture,
                            stele_error *err);

#endif
