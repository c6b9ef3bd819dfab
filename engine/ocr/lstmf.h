/* The file of lines that Tesseract's trainer reads. */
#ifndef STELE_ENGINE_OCR_LSTMF_H
#define STELE_ENGINE_OCR_LSTMF_H

#include "engine/ocr/synthesis.h"

/* Writes the maker's next `count` lines. A failure leaves no file. */
stele_status stele_lstmf_save(const char *path, stele_line_maker *maker, int count,
                              const stele_watch *watch, stele_error *err);

#endif
