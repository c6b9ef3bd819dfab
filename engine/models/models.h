/* The weights installed on this machine. */
#ifndef STELE_ENGINE_MODELS_MODELS_H
#define STELE_ENGINE_MODELS_MODELS_H

#include <stdbool.h>

#include "engine/error.h"
#include "engine/nn/vgg.h"

/* The backbone that a job gets: `wanted` ("vgg19" or "vgg16") if it is installed, or for NULL the
 * best that is. *name is static. Only looks for files, so the daemon may call it. */
stele_status stele_backbone_choose(const char **name, const char *wanted, stele_error *err);

typedef struct {
    const char *name;
    stele_vgg_weights weights;
    char sha256[65];   /* Of the file, in hex. */
    char revision[65]; /* The hub's; empty for a file that the user put there. */
} stele_backbone;

/* Checks names, shapes and finiteness. On success the caller owns *out; on failure it is NULL. */
stele_status stele_backbone_open(stele_backbone **out, const char *name, stele_error *err);

/* Accepts NULL. */
void stele_backbone_close(stele_backbone *backbone);

#endif
