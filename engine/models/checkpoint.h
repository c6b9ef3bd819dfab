/* Parameters in safetensors files, as PyTorch would name and order them. */
#ifndef STELE_ENGINE_MODELS_CHECKPOINT_H
#define STELE_ENGINE_MODELS_CHECKPOINT_H

#include <glib.h>
#include <jansson.h>

#include "engine/hash.h"
#include "engine/nn/parameters.h"

/* A whole file, which the caller owns. `sets` ends with NULL; they have taken as many steps as each
 * other, and share no name. Borrows metadata: an object of strings, or NULL. */
stele_status stele_checkpoint_encode(GBytes **out, stele_parameters *const *sets,
                                     stele_listing listing, json_t *metadata, stele_error *err);

typedef struct stele_checkpoint stele_checkpoint;

/* Maps the file. `sha256`, unless it is NULL, gets its hash. On success the caller owns *out; on
 * failure it is NULL. */
stele_status stele_checkpoint_load(stele_checkpoint **out, char *sha256, const char *path,
                                   stele_error *err);

/* Accepts NULL. */
void stele_checkpoint_close(stele_checkpoint *checkpoint);

/* Borrowed; NULL when absent. */
const char *stele_checkpoint_metadata(const stele_checkpoint *checkpoint, const char *key);

/* For stele_parameters_open. It refuses values that are not finite. Borrows the checkpoint. */
stele_array_source stele_checkpoint_source(stele_checkpoint *checkpoint);

#endif
