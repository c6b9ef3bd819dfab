/* What a restoration is given, and where it writes. */
#ifndef STELE_ENGINE_REQUEST_H
#define STELE_ENGINE_REQUEST_H

#include <stddef.h>

#include "engine/file.h"
#include "engine/options.h"

typedef struct {
    stele_file image, mask;
    stele_file face, transcription, letters, exemplar_letters; /* path is NULL where not given. */
    const stele_file *exemplars;
    size_t exemplar_count;
    stele_options options;
} stele_request;

/* Paths to write; mask and marked may be NULL. A failure leaves none of them. */
typedef struct {
    const char *picture, *mask, *marked;
} stele_outputs;

#endif
