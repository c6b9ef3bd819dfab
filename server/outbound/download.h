/* An input that a client gave by URL. */
#ifndef STELE_SERVER_OUTBOUND_DOWNLOAD_H
#define STELE_SERVER_OUTBOUND_DOWNLOAD_H

#include <stdatomic.h>
#include <stdint.h>

#include "server/outbound/allowlist.h"

typedef struct {
    const stele_allowlist *allowlist;
    const char *input;
    const char *authorization; /* NULL, or a header's value for the first URL's origin alone. */
    uint64_t room;             /* Bytes that may still come; each download takes from it. */
    const atomic_bool *stop;
} stele_download;

/* Writes the file. Where the URL is a IIIF image service's, that is its whole picture. */
stele_status stele_download_file(stele_download *download, const char *url, const char *path,
                                 stele_error *err);

#endif
