/* The weights installed on this machine. */
#ifndef STELE_ENGINE_MODELS_MODELS_H
#define STELE_ENGINE_MODELS_MODELS_H

#include "engine/models/features.h"

enum { STELE_BACKBONES = 2 };

/* The best first. */
extern const char *const stele_backbone_names[STELE_BACKBONES];

/* STELE_MODELS, else stele/models in the XDG cache, as an absolute path. For g_free(). */
char *stele_models_folder(void);

/* Where a model's file is, or would be. For g_free(). */
char *stele_model_path(const char *name);

/* Whether anything is at that path, sound or not. */
bool stele_model_installed(const char *name);

/* An installed file, mapped: use it briefly, since it may be overwritten. */
typedef struct {
    stele_features features;
    /* Of the tensors' bytes, so the makers' whole file and a fetched one agree. */
    char sha256[STELE_HASH_SIZE];
    char revision[65]; /* The hub's; empty for a file from elsewhere. */
    GMappedFile *mapping;
} stele_model;

/* `name` is one of catalogue.h's. Checks names, shapes and finiteness, and a fetched file's hash.
 * Always close *out. */
stele_status stele_model_open(stele_model *out, const char *name, stele_error *err);

/* Accepts all zero. */
void stele_model_close(stele_model *model);

/* The backbone that a job gets: `wanted` ("vgg19" or "vgg16") if it is installed, or for NULL the
 * best that is. *name is static. Only looks for files, so the daemon may call it. */
stele_status stele_backbone_choose(const char **name, const char *wanted, stele_error *err);

/* Where the model that `stele train` made under this name is, or would be. For g_free(). */
char *stele_trained_path(const char *name);

/* Fails unless it is there. Only looks for the file, so the daemon may call it. */
stele_status stele_trained_check(const char *name, stele_error *err);

typedef struct {
    const char *name;
    stele_vgg_weights weights;
    char sha256[STELE_HASH_SIZE], revision[65]; /* The model's. */
} stele_backbone;

/* A copy of such a model's first four blocks, which keeps no hold on the file.
 * On success the caller owns *out; on failure it is NULL. */
stele_status stele_backbone_open(stele_backbone **out, const char *name, stele_error *err);

/* Accepts NULL. */
void stele_backbone_close(stele_backbone *backbone);

#endif
