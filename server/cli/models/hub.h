/* Reads parts of one file on Hugging Face, or on the mirror that HF_ENDPOINT names. */
#ifndef STELE_SERVER_CLI_MODELS_LIST_HUB_H
#define STELE_SERVER_CLI_MODELS_LIST_HUB_H

#include <curl/curl.h>
#include <stdint.h>

#include "engine/error.h"

typedef struct {
    const char *repository, *name;
    char revision[41]; /* The commit that every read is pinned to; "main" if the hub names none. */
    uint64_t size;     /* Known after the first read; UINT64_MAX if the hub does not say. */
    bool withheld;     /* The hub answered 403 or 404. */

    /* Optional: told of each run of bytes as it arrives. */
    void (*arrived)(void *context, size_t size);
    void *context;

    CURL *curl;
    char etag[128];
} stele_hub_file;

/* A handle that follows redirects, never from HTTPS down to HTTP, and gives up on a stall. The
 * caller owns it; NULL when memory ran out. */
CURL *stele_hub_client(const char *url);

/* Borrows both strings. Close the file afterwards, even on failure. */
stele_status stele_hub_open(stele_hub_file *file, const char *repository, const char *name,
                            stele_error *err);

/* Fills all of buffer, or fails. */
stele_status stele_hub_read(stele_hub_file *file, void *buffer, uint64_t offset, size_t size,
                            stele_error *err);

void stele_hub_close(stele_hub_file *file);

#endif
