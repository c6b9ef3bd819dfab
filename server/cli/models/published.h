/* Downloads a published file whose hash is known beforehand. */
#ifndef STELE_SERVER_CLI_MODELS_PUBLISHED_H
#define STELE_SERVER_CLI_MODELS_PUBLISHED_H

#include <glib.h>

#include "engine/error.h"

typedef struct {
    const char *variable; /* Of the environment: it may name a mirror of the file. */
    const char *url;
    const char *sha256; /* Or its first digits, where its makers publish only those. */
    int most_megabytes;
} stele_published;

/* On success the caller owns *out; on failure it is NULL. */
stele_status stele_published_fetch(GBytes **out, const stele_published *file, stele_error *err);

#endif
