/* From specimens to an installed model, by Tesseract's tools. */
#ifndef STELE_SERVER_CLI_OCR_TRAINING_H
#define STELE_SERVER_CLI_OCR_TRAINING_H

#include "engine/ocr/specimens.h"

typedef struct {
    const char *name;
    const char *from; /* The path of a float model to start from, or NULL. */
    int iterations;   /* One line each; at least 1. */
    uint64_t seed;
} stele_ocr_training;

/* A failure or a cancellation installs nothing. */
stele_status stele_ocr_train(const stele_ocr_training *training, const GArray *specimens,
                             const stele_watch *watch, stele_error *err);

#endif
