/* The safetensors format: a header's length in 8 bytes, the header in JSON, then the tensors. */
#ifndef STELE_ENGINE_MODELS_SAFETENSORS_H
#define STELE_ENGINE_MODELS_SAFETENSORS_H

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

#include "engine/error.h"

enum { STELE_SAFETENSORS_PREFIX = 8, STELE_STORED_MOST_RANK = 4 };

typedef enum { STELE_STORED_F32, STELE_STORED_F16, STELE_STORED_BF16 } stele_stored_type;

typedef struct {
    char name[64];
    stele_stored_type type;
    int rank;
    int shape[STELE_STORED_MOST_RANK];
    uint64_t offset;   /* From the start of the file. */
    const void *bytes; /* Borrowed, and of any alignment. NULL until someone has read them. */
} stele_stored_tensor;

size_t stele_stored_count(const stele_stored_tensor *tensor);
size_t stele_stored_size(const stele_stored_tensor *tensor);
bool stele_stored_is_finite(const stele_stored_tensor *tensor);
void stele_stored_to_floats(float *values, const stele_stored_tensor *tensor);

typedef struct {
    json_t *entries;
    uint64_t data_offset, file_size;
} stele_safetensors_header;

/* Where the header ends, from a file's first 8 bytes (unread if file_size is less). */
stele_status stele_safetensors_measure(size_t *end, const void *start, uint64_t file_size,
                                       stele_error *err);

/* `start` holds the file up to the header's end. Clear *header afterwards, even on failure. */
stele_status stele_safetensors_parse(stele_safetensors_header *header, const void *start,
                                     uint64_t file_size, stele_error *err);

void stele_safetensors_clear(stele_safetensors_header *header);

/* Fills all but `bytes`, and checks that they lie within the file. */
stele_status stele_safetensors_find(stele_stored_tensor *tensor,
                                    const stele_safetensors_header *header, const char *name,
                                    stele_error *err);

/* Borrowed from the header; NULL when absent. */
const char *stele_safetensors_metadata(const stele_safetensors_header *header, const char *key);

/* A whole file, which the caller owns. Borrows metadata: an object of strings, or NULL. */
GBytes *stele_safetensors_encode(const stele_stored_tensor *tensors, int count, json_t *metadata);

#endif
