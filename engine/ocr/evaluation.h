/* Testing an OCR model on pictures that it has not learnt from. */
#ifndef STELE_ENGINE_OCR_EVALUATION_H
#define STELE_ENGINE_OCR_EVALUATION_H

#include "engine/ocr/specimens.h"

/* Moves a fifth of the transcriptions, each with all its photographs, from `taught` to `held_back`:
 * at least one, unless there is no other. */
void stele_ocr_hold_back(GArray *held_back, GArray *taught, uint64_t seed);

/* Where the user chose what to hold back: removes every photograph of those transcriptions. */
void stele_ocr_drop_shared(GArray *taught, const GArray *held_back);

/* How many edits take what a model reads in the specimens' phrases to their letters. A `language`
 * of NULL is Tesseract's own model for each specimen's script. */
stele_status stele_ocr_count_edits(int *edits, const GArray *specimens, const char *language,
                                   const stele_watch *watch, stele_error *err);

#endif
