/* Convolutions as timm and torchvision store them: features.N.weight and features.N.bias. */
#ifndef STELE_ENGINE_MODELS_FEATURES_H
#define STELE_ENGINE_MODELS_FEATURES_H

#include "engine/hash.h"
#include "engine/models/safetensors.h"
#include "engine/vgg/vgg.h"

enum { STELE_FEATURE_BLOCKS = 5 }; /* MESA needs only the first STELE_VGG_BLOCKS. */

typedef struct {
    int depth[STELE_FEATURE_BLOCKS];
    int count;
    /* Shallow to deep: a weight, then its bias. */
    stele_stored_tensor tensors[2 * STELE_FEATURE_BLOCKS * STELE_VGG_MOST_DEPTH];
} stele_features;

/* Appends a layer's weight and bias, if the filter is `kernel` square and fits the one before. */
stele_status stele_features_add(stele_features *features, const stele_safetensors_header *header,
                                int layer, int kernel, stele_error *err);

/* Finds a VGG's, and checks names and shapes. The caller then points each tensor at its bytes. */
stele_status stele_features_find(stele_features *features, const stele_safetensors_header *header,
                                 stele_error *err);

/* "vgg19" or "vgg16" if the first `blocks` blocks are as deep as that network's, else NULL. */
const char *stele_features_network(const stele_features *features, int blocks);

/* Checks that every value is finite, and hashes the tensors' bytes in order. */
stele_status stele_features_check(char sha256[STELE_HASH_SIZE], const stele_features *features,
                                  stele_error *err);

/* A file of the features alone that records where they came from. The caller owns it. */
GBytes *stele_features_encode(const stele_features *features, const char *repository,
                              const char *revision, const char *sha256);

/* What such a file recorded, borrowed from the header; NULL for any other file. */
const char *stele_features_recorded_revision(const stele_safetensors_header *header);
const char *stele_features_recorded_sha256(const stele_safetensors_header *header);

#endif
