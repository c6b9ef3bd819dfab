/* Loose letter boxes, gathered into the lines of writing that they lie along. */
#ifndef STELE_ENGINE_ALIGN_ROWS_H
#define STELE_ENGINE_ALIGN_ROWS_H

#include "engine/align/labels.h"

typedef struct {
    const stele_label *labels; /* From left to right. */
    int count;
} stele_row;

typedef struct {
    stele_row *items; /* From top to bottom. */
    int count;
    stele_label *labels; /* What the rows point into. */
} stele_rows;

/* The rows of the labels on one field. The caller releases them. */
stele_rows stele_rows_gather(const stele_labels *labels, int field);

void stele_rows_release(stele_rows *rows);

#endif
