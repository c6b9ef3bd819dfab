/* Downloads a small file whose hash is known beforehand. */
#ifndef STELE_SERVER_CLI_DOWNLOAD_H
#define STELE_SERVER_CLI_DOWNLOAD_H

#include <glib.h>

#include "engine/error.h"

typedef struct {
    const char *variable; /* Of the environment: it may name a mirror of the file. */
    const char *url;
    const char *sha256; /* Or its first digits, where its makers publish only those. */
    int most_megabytes;
} stele_download;

/* On success the caller owns *out; on failure it is NULL. */
stele_status stele_download_file(GBytes **out, const stele_download *file, stele_error *err);

#endif
