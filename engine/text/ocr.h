/* Tesseract, loaded on first use. */
#ifndef STELE_ENGINE_TEXT_OCR_H
#define STELE_ENGINE_TEXT_OCR_H

#include "engine/error.h"

enum { STELE_LANGUAGE_SIZE = 32 };

/* Refuses what cannot be a model's name, such as a path. Loads nothing. */
stele_status stele_ocr_check_name(const char *language, stele_error *err);

#endif
