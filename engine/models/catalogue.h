/* The published weights that Stele knows, and how it tells them apart. */
#ifndef STELE_ENGINE_MODELS_CATALOGUE_H
#define STELE_ENGINE_MODELS_CATALOGUE_H

#include "engine/models/features.h"

enum { STELE_LPIPS_TAPS = 5 };

typedef struct {
    int layer, kernel, stride, pad;
    bool pooled; /* Whether a maximum over 3 x 3, at stride 2, comes before it. */
} stele_alexnet_layer;

extern const stele_alexnet_layer stele_alexnet_layers[STELE_LPIPS_TAPS];

/* Finds a file's tensors, checks their shapes, and sets *name, which is static: "vgg19", "vgg16",
 * "alexnet", "lpips-vgg" or "lpips-alex"; or NULL for a VGG of other depths. */
stele_status stele_catalogue_find(const char **name, stele_features *features,
                                  const stele_safetensors_header *header, stele_error *err);

/* From a file of safetensors or of torch.save's, makes the one to install under *name. `origin`
 * is recorded in it. On success the caller owns *out; on failure it is NULL. */
stele_status stele_catalogue_convert(GBytes **out, const char **name, GBytes *file,
                                     const char *origin, stele_error *err);

#endif
